// What the stage is showing, and where the picture lies on it.

import { computed, effect, signal } from "@preact/signals";
import type { Size } from "../engine/api.ts";
import { clamp } from "./library.ts";
import { allowed, source } from "./project.ts";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export type Mode = "result" | "compare" | "selection" | "paint" | "travel";

export const mode = signal<Mode>("result");

export function toggleMode(next: Mode): void {
  mode.value = mode.value === next ? "result" : next;
}

// Its button goes with the threshold.
effect(() => {
  if (mode.value === "selection" && !allowed.value.has("threshold")) mode.value = "result";
});

/** The share of the stage's picture that shows the original, while comparing. */
export const split = signal(0.5);

/** In CSS pixels. */
export const stageSize = signal<Size>({ width: 1, height: 1 });

/** Of the result, where an option such as --shape makes that differ from the picture's. */
export const resultSize = signal<Size | null>(null);
export const size = computed(() => resultSize.value ?? source.value);

/** CSS pixels to a pixel of the picture, and the share of the picture at the stage's middle. */
const zoom = signal<{ scale: number; middle: Point } | null>(null);
export const isZoomed = computed(() => zoom.value !== null);

/** About one CSS pixel, and a whole number of the screen's own. */
const actualScale = (): number => Math.max(Math.round(devicePixelRatio), 1) / devicePixelRatio;

const fittedScale = computed(() =>
  Math.min(stageSize.value.width / size.value.width, stageSize.value.height / size.value.height),
);
export const scale = computed(() => zoom.value?.scale ?? fittedScale.value);
export const percent = computed(() => Math.round((100 * scale.value) / actualScale()));

/** The picture's rectangle on the stage. It leaves no gap that it could cover. */
export const frame = computed(() => {
  const place = (length: number, room: number, middle = 0.5) => {
    const start = room / 2 - middle * length;
    const kept = length > room ? clamp(start, room - length, 0) : (room - length) / 2;
    return Math.round(kept * devicePixelRatio) / devicePixelRatio;
  };
  const width = size.value.width * scale.value;
  const height = size.value.height * scale.value;
  const left = place(width, stageSize.value.width, zoom.value?.middle.x);
  const top = place(height, stageSize.value.height, zoom.value?.middle.y);
  return { left, top, width, height };
});

/** The part of that which is on the stage. */
export const visible = computed(() => ({
  left: Math.max(frame.value.left, 0),
  top: Math.max(frame.value.top, 0),
  width: Math.min(frame.value.width, stageSize.value.width),
  height: Math.min(frame.value.height, stageSize.value.height),
}));

export const stageMiddle = (): Point => ({
  x: stageSize.value.width / 2,
  y: stageSize.value.height / 2,
});

/** From the stage's pixels to shares of the picture's width and height. */
export function onPicture({ x, y }: Point): Point {
  const { left, top, width, height } = frame.value;
  return { x: (x - left) / width, y: (y - top) / height };
}

/** Where a picture lies in a box that it covers, or else that it fits within. */
export function placed(
  picture: Size,
  box: Size,
  covers: boolean,
): [number, number, number, number] {
  const scale = (covers ? Math.max : Math.min)(
    box.width / picture.width,
    box.height / picture.height,
  );
  const [width, height] = [picture.width * scale, picture.height * scale];
  return [(box.width - width) / 2, (box.height - height) / 2, width, height];
}

/** Magnifies by `factor`, and brings what is at `from` on the stage to `to`. */
export function moveView(factor: number, from: Point = stageMiddle(), to: Point = from): void {
  const least = Math.min(fittedScale.value, actualScale());
  const next = clamp(scale.value * factor, least, Math.max(16, fittedScale.value));
  const held = onPicture(from);
  const middle = {
    x: held.x + (stageMiddle().x - to.x) / (size.value.width * next),
    y: held.y + (stageMiddle().y - to.y) / (size.value.height * next),
  };
  zoom.value = next === fittedScale.value ? null : { scale: next, middle };
}

export function fitView(): void {
  zoom.value = null;
}

export function toggleZoom(at: Point = stageMiddle()): void {
  zoom.value = zoom.value ? null : { scale: actualScale(), middle: onPicture(at) };
}

source.subscribe(() => {
  resultSize.value = null;
  fitView();
});

/** A key's direction, if it is an arrow. */
export const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
