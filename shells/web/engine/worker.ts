// A worker's side of pool.ts: it does one task at a time.

import { Library, Refusal, sentence } from "./library.ts";
import type { Reply, Request } from "./pool.ts";
import { Tasks } from "./tasks.ts";

// A memory never shrinks, so a worker that has needed more than this makes way for a new one.
const KEPT_BYTES = 128 << 20;

const NO_MEMORY =
  "There is not enough memory for this. Close other tabs, or use a smaller picture or the pixsort command.";

let ready: Promise<{ library: Library; tasks: Tasks }>;
let cancelled = false;

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

// Timers are slowed in a hidden tab, but messages are not.
const channel = new MessageChannel();

function goesOn(): Promise<boolean> {
  channel.port2.postMessage(null);
  return new Promise((resolve) => {
    channel.port1.onmessage = () => resolve(!cancelled);
  });
}

function explain(error: unknown): string {
  if (error instanceof Refusal) return sentence(error.message);
  if (error instanceof WebAssembly.RuntimeError) {
    return `The sort failed (${error.message}). Memory may be short: try again, or use a smaller picture.`;
  }
  if (error instanceof DOMException && error.name === "NotReadableError") {
    return "The picture could not be read. Its file may have changed, or memory may be short.";
  }
  // Firefox throws a string.
  return error instanceof Error && !(error instanceof RangeError) ? error.message : NO_MEMORY;
}

async function perform({ task, values, keeps }: Extract<Request, { task: string }>): Promise<void> {
  cancelled = false;
  try {
    const { library, tasks } = await ready;
    if (!keeps) library.release();
    const result = await (tasks[task] as (...all: unknown[]) => Promise<object>)(...values);
    const images = [result, "image" in result && result.image].filter(
      (one) => one instanceof ImageBitmap,
    );
    reply({ result, spent: library.memoryBytes > KEPT_BYTES }, images);
  } catch (error) {
    const sound = error instanceof Refusal && (await ready).library.memoryBytes <= KEPT_BYTES;
    reply({ error: explain(error), spent: !sound });
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  if (data === "cancel") cancelled = true;
  else if ("task" in data) void perform(data);
  else {
    ready = Library.load(data.module).then((library) => ({
      library,
      tasks: new Tasks(library, goesOn, (share) => reply({ share })),
    }));
  }
});
