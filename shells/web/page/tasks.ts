// Messages, and long work that shows its progress and can be cancelled.

import { signal } from "@preact/signals";
import type { Work } from "../engine/api.ts";
import { capitalised } from "./library.ts";

export interface Message {
  readonly text: string;
  readonly isError?: boolean;
  readonly action?: { readonly label: string; readonly run: () => void };
}

export interface Task {
  readonly label: string;
  readonly share: number;
  readonly cancel: () => void;
}

export const message = signal<Message | null>(null);
export const tasks = signal<readonly Task[]>([]);

export const reasonFor = (error: unknown): string =>
  capitalised(error instanceof Error ? error.message : String(error));

export function complain(error: unknown): void {
  message.value = { text: reasonFor(error), isError: true };
}

/** Shows the work until it ends, and its error if it fails. */
export async function runTask(
  label: string,
  run: (work: Required<Work>) => Promise<void>,
  controller: AbortController = new AbortController(),
): Promise<void> {
  const cancel = () => controller.abort();
  const onProgress = (share: number) => {
    tasks.value = tasks.peek().map((task) => (task.cancel === cancel ? { ...task, share } : task));
  };
  message.value = null;
  tasks.value = [...tasks.peek(), { label, share: 0, cancel }];
  try {
    await run({ signal: controller.signal, onProgress });
  } catch (error) {
    if (!controller.signal.aborted) complain(error);
  } finally {
    tasks.value = tasks.peek().filter((task) => task.cancel !== cancel);
  }
}

/** For an effect: starts the work, and gives the function that ends it. */
export function abortable(
  run: (signal: AbortSignal) => Promise<void>,
  onError: (error: unknown) => void = complain,
): () => void {
  const controller = new AbortController();
  run(controller.signal).catch((error) => controller.signal.aborted || onError(error));
  return () => controller.abort();
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
