// Hands tasks to workers, and ends those that are no longer wanted.

import source from "worker:./worker.ts";
import type { Work } from "./api.ts";
import type { Tasks } from "./tasks.ts";

type Task = keyof Tasks;
type Result<T extends Task> = Awaited<ReturnType<Tasks[T]>>;

export type Request =
  { module: WebAssembly.Module } | { task: Task; values: unknown[]; keeps: boolean } | "cancel";

/** A worker that is `spent` must not be lent again. */
export type Reply = { share: number } | { result?: unknown; error?: string; spent: boolean };

const SPARES = 2;
const MOST_IDLE = 4;
// A cancelled task runs on until it next looks, and no more than these may take cores meanwhile.
const MOST_CANCELLED = 2;
const PATIENCE_MS = 400;

const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

export class Helper {
  readonly #worker = new Worker(script);
  #hear: (reply: Reply) => void = () => {};
  #used = false;
  #dead = false;
  spent = false;
  /** Settles when it has no task, even a cancelled one. */
  quiet: Promise<unknown> = Promise.resolve();

  constructor(module: WebAssembly.Module) {
    this.#post({ module });
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#hear(data);
    this.#worker.onerror = this.#worker.onmessageerror = () => this.end();
  }

  #post(request: Request): void {
    this.#worker.postMessage(request);
  }

  end(): void {
    this.#worker.terminate();
    this.#dead = true;
    const error =
      "The work stopped unexpectedly. Memory may be short: try again, or use a smaller picture.";
    this.#hear({ error, spent: true });
    this.spent = true;
  }

  /** The next task may drop what earlier ones left in the worker. */
  reset(): void {
    this.#used = false;
  }

  run<T extends Task>(
    task: T,
    values: Parameters<Tasks[T]>,
    { signal, onProgress }: Work = {},
  ): Promise<Result<T>> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.#post({ task, values, keeps: this.#used });
      this.#used = true;
      let patience: ReturnType<typeof setTimeout> | undefined;
      const cancel = (): void => {
        reject(signal?.reason);
        this.#post("cancel");
        patience = setTimeout(() => this.end(), PATIENCE_MS);
      };
      signal?.addEventListener("abort", cancel);
      this.quiet = new Promise((settle) => {
        this.#hear = (reply) => {
          if ("share" in reply) return signal?.aborted || onProgress?.(reply.share);
          this.#hear = () => {};
          this.spent ||= reply.spent;
          clearTimeout(patience);
          signal?.removeEventListener("abort", cancel);
          if (reply.error === undefined) resolve(reply.result as Result<T>);
          else reject(new Error(reply.error));
          settle(null);
        };
      });
      if (this.#dead) this.end();
    });
  }
}

export class Pool {
  readonly #module: WebAssembly.Module;
  readonly #idle: Helper[] = [];
  readonly #ending = new Set<Promise<void>>();

  constructor(module: WebAssembly.Module) {
    this.#module = module;
    while (this.#idle.length < SPARES) this.#idle.push(new Helper(module));
  }

  /** It is the caller's until `giveBack`. */
  async borrow(signal?: AbortSignal): Promise<Helper> {
    while (this.#ending.size >= MOST_CANCELLED && !signal?.aborted)
      await Promise.race(this.#ending);
    signal?.throwIfAborted();
    let helper = this.#idle.pop();
    while (helper?.spent) helper = this.#idle.pop();
    helper ??= new Helper(this.#module);
    if (!this.#idle.length) this.#idle.push(new Helper(this.#module));
    return helper;
  }

  giveBack(helper: Helper): void {
    const ending = helper.quiet.then(() => {
      this.#ending.delete(ending);
      helper.reset();
      if (helper.spent || this.#idle.length >= MOST_IDLE) helper.end();
      else this.#idle.push(helper);
    });
    this.#ending.add(ending);
  }

  async run<T extends Task>(
    task: T,
    values: Parameters<Tasks[T]>,
    work?: Work,
  ): Promise<Result<T>> {
    const helper = await this.borrow(work?.signal);
    try {
      return await helper.run(task, values, work);
    } finally {
      this.giveBack(helper);
    }
  }
}
