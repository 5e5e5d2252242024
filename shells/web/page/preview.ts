// Keeps the stage's images up to date with the project.

import { computed, effect, type Signal, signal, untracked } from "@preact/signals";
import type { Picture, Recipes } from "../engine/api.ts";
import { engine, longerSide } from "./library.ts";
import { recipes, source } from "./project.ts";
import { abortable, type Message, pause, reasonFor } from "./tasks.ts";
import { isZoomed, mode, resultSize, stageSize } from "./view.ts";

export const PREVIEW_SIDE = 800;
/** A run that has shown nothing yet gets this long, or a steady drag would show nothing at all. */
const GRACE_MS = 300;
/** How long the controls rest before a sharper image is begun. Slow ones let the seeds go first. */
const REST_MS = { quick: 200, slow: 600 };

type Slot = Signal<ImageBitmap | null>;

export const result: Slot = signal(null);
export const original: Slot = signal(null);
export const selection: Slot = signal(null);

/** From 0 to 1 while the result is behind the controls, and otherwise null. */
export const progress = signal<number | null>(0);
/** The library's word on the present settings. */
export const remark = signal<Message | null>(null);

export function replace(slot: Slot, image: ImageBitmap | null): void {
  const old = slot.peek();
  slot.value = image;
  old?.close();
}

/** The longer side that the stage can use, in steps so that resizing seldom changes it. */
const usefulSide = computed(() => {
  const full = longerSide(source.value);
  const screen = Math.ceil((longerSide(stageSize.value) * devicePixelRatio) / 400) * 400;
  return isZoomed.value ? full : Math.min(full, Math.max(screen, PREVIEW_SIDE), 2400);
});

/** What `result` is the finished image of. */
let finished: { picture: Picture; settings: Recipes; side: number } | undefined;

function show(image: ImageBitmap, picture: Picture, isExact: boolean): void {
  if (picture !== source.peek()) {
    image.close();
    return;
  }
  const factor = isExact ? 1 : longerSide(picture) / longerSide(image);
  const size = { width: image.width * factor, height: image.height * factor };
  const slip = Math.abs(size.width - picture.width) + Math.abs(size.height - picture.height);
  resultSize.value = slip > (isExact ? 0 : 2 * factor) ? size : null;
  replace(result, image);
}

async function render(signal: AbortSignal, onShown: () => void): Promise<void> {
  const [picture, settings, useful] = [source.value, recipes.value, usefulSide.value];
  const onProgress = (share: number) => {
    progress.value = share;
  };
  if (finished?.picture !== picture || finished.settings !== settings) {
    const side = Math.min(PREVIEW_SIDE, useful);
    const onRough = (image: ImageBitmap) => {
      show(image, picture, false);
      onShown();
    };
    finished = undefined;
    const made = await engine.render(picture, settings, { side, signal, onProgress, onRough });
    finished = { picture, settings, side };
    show(made.image, picture, side === longerSide(picture));
    remark.value = made.notice ? { text: reasonFor(made.notice) } : null;
  }
  const done = finished;
  const isNeeded = isZoomed.value;
  const isSharp = done.side >= useful;
  progress.value = isNeeded && !isSharp ? 0 : null;
  onShown();
  if (isSharp) return;

  const background = !isNeeded && settings.some((step) => !step.streak);
  await pause(background ? REST_MS.slow : REST_MS.quick, signal);
  const how = isNeeded ? { onProgress } : { background };
  try {
    const { image } = await engine.render(picture, settings, { side: useful, signal, ...how });
    done.side = useful;
    show(image, picture, useful === longerSide(picture));
    progress.value = null;
  } catch (error) {
    // Unless zoomed, nobody asked for this, and the smaller image will do.
    if (isNeeded) throw error;
  }
}

let stop = () => {};
let grace: ReturnType<typeof setTimeout> | undefined;
let isStale = false;

/** Ends the run and starts another, or leaves that until its grace is over. */
function restart(): void {
  progress.value = 0;
  isStale = grace !== undefined;
  if (isStale) return;
  const timer = setTimeout(endGrace, GRACE_MS);
  function endGrace(): void {
    if (grace !== timer) return;
    clearTimeout(timer);
    grace = undefined;
    if (isStale) restart();
  }
  stop();
  grace = timer;
  stop = abortable(
    (signal) => render(signal, () => queueMicrotask(endGrace)),
    (error) => {
      // An older setting's image would pass for this one's.
      if (!finished) replace(result, null);
      remark.value = { text: reasonFor(error), isError: true };
      progress.value = null;
      endGrace();
    },
  );
}

// A new picture shows as it is until its first result comes.
effect(() => {
  const picture = source.value;
  finished = undefined;
  remark.value = null;
  replace(result, null);
  replace(original, null);
  return abortable(async (signal) => {
    const image = await engine.show(picture, { side: PREVIEW_SIDE, signal });
    if (original.peek()) image.close();
    else replace(original, image);
  });
});

effect(() => {
  void [source.value, recipes.value, usefulSide.value, isZoomed.value];
  untracked(restart);
});

effect(() => {
  if (mode.value !== "compare" && mode.value !== "selection") return;
  const [picture, side] = [source.value, usefulSide.value];
  return abortable(async (signal) =>
    replace(original, await engine.show(picture, { side, signal })),
  );
});

effect(() => {
  if (mode.value !== "selection") return replace(selection, null);
  const [picture, settings] = [source.value, recipes.value];
  const side = isZoomed.value ? usefulSide.value : PREVIEW_SIDE;
  return abortable(async (signal) =>
    replace(selection, await engine.selection(picture, settings, { side, signal })),
  );
});
