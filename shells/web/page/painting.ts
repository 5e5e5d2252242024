// Painting a mask, a fade or a guide. Each stroke becomes a new picture, so undo needs nothing more.

import { computed, effect, signal } from "@preact/signals";
import type { Picture } from "../engine/api.ts";
import { engine, longerSide } from "./library.ts";
import { LOOKS } from "./looks.ts";
import { painted } from "./opening.ts";
import { chooseLook, inForce, pictureOf, recipe, setOption, source, textOf } from "./project.ts";
import { abortable, complain } from "./tasks.ts";
import { frame, mode, type Point, placed, size } from "./view.ts";

export const LAYERS = ["mask", "fade", "guide"] as const;
export type Layer = (typeof LAYERS)[number];

const MOST_SIDE = 1024;
/** The share of the brush's radius that is solid, and its opacity there. */
const BRUSHES = { mask: [0.98, 1], fade: [0, 0.3], guide: [0.7, 1] } as const;

export const layer = signal<Layer>("mask");
/** In a mask or a fade, to erase is to let pixels move. */
export const isErasing = signal(false);
export const colour = signal("#ffffff");
/** In CSS pixels. */
export const brushWidth = signal(Math.round(Math.min(innerWidth, innerHeight) / 9));
/** Counts changes to `sheet`. */
export const revision = signal(0);

/** A guide's own colours. For a mask or a fade, it is opaque where pixels stay. */
export const sheet = document.createElement("canvas");
const pen = sheet.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;

const current = computed(() => pictureOf(layer.value));
const isInverted = computed(() => textOf(`invert-${layer.value}`) === "yes");
const framing = computed(() => textOf("framing"));

/** The strokes that are under way or still becoming a picture. */
export const unfinished = signal(0);
let isLoaded = false;
/** What the sheet last became. */
let latest: Picture | undefined;
/** Raised to draw the sheet afresh from the recipe. */
const reloads = signal(0);
/** Where the brush last touched the sheet, during a stroke. */
let last: Point | undefined;

function load(image: ImageBitmap): void {
  if (framing.value === "stretch") pen.drawImage(image, 0, 0, sheet.width, sheet.height);
  else pen.drawImage(image, ...placed(image, sheet, framing.value !== "pad"));
  if (layer.value === "guide") return;
  const pixels = pen.getImageData(0, 0, sheet.width, sheet.height);
  const { data } = pixels;
  for (let i = 0; i < data.length; i += 4) {
    const grey = ((data[i + 1] ?? 0) * (data[i + 3] ?? 0)) / 255;
    data[i + 3] = isInverted.value ? grey : 255 - grey;
  }
  pen.putImageData(pixels, 0, 0);
}

function pixelsOfSheet(): ImageData {
  const pixels = pen.getImageData(0, 0, sheet.width, sheet.height);
  if (layer.value === "guide") return pixels;
  const { data } = pixels;
  const flip = isInverted.value ? 0 : 255;
  for (let i = 0; i < data.length; i += 4) {
    data[i] = data[i + 1] = data[i + 2] = (data[i + 3] ?? 0) ^ flip;
    data[i + 3] = 255;
  }
  return pixels;
}

effect(() => {
  if (mode.value !== "paint") return;
  const picture = current.value;
  void [isInverted.value, framing.value, reloads.value];
  const { width, height } = size.value;
  const scale = Math.min(MOST_SIDE / longerSide(size.value), 1);
  if (unfinished.peek() && picture === latest) return;
  isLoaded = false;
  return abortable(async (signal) => {
    const image = picture && (await engine.show(picture, { side: MOST_SIDE, signal }));
    sheet.width = Math.max(Math.round(width * scale), 1);
    sheet.height = Math.max(Math.round(height * scale), 1);
    if (image) load(image);
    image?.close();
    isLoaded = true;
    revision.value = revision.peek() + 1;
  });
});

/** A guide steers only the full sort. */
const canPaint = (name: Layer): boolean =>
  name in inForce({ ...recipe.value, [name]: source.value });

effect(() => {
  if (mode.value === "paint" && !canPaint(layer.value)) mode.value = "result";
});

export function startPainting(name: Layer): void {
  if (!canPaint(name)) chooseLook(LOOKS.field);
  if (name !== layer.value) isErasing.value = false;
  layer.value = name;
  mode.value = "paint";
}

function dab({ x, y }: Point, radius: number): void {
  const [solid, opacity] = BRUSHES[layer.value];
  const ink = layer.value === "guide" ? colour.value : "#000000";
  const tip = pen.createRadialGradient(x, y, radius * solid, x, y, radius);
  tip.addColorStop(0, ink);
  tip.addColorStop(1, `${ink}00`);
  pen.save();
  pen.globalCompositeOperation = isErasing.value ? "destination-out" : "source-over";
  pen.globalAlpha = opacity;
  pen.fillStyle = tip;
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.restore();
}

/** Starts or continues a stroke. The point is in shares of the picture. */
export function strokeTo(point: Point): void {
  if (!isLoaded) return;
  const to = { x: point.x * sheet.width, y: point.y * sheet.height };
  const radius = Math.max((brushWidth.value / 2) * (sheet.width / frame.value.width), 1);
  if (!last) {
    // With no mask everything moves, so a first stroke that frees pixels must hold the rest.
    if (!unfinished.value && !current.value && isErasing.value && layer.value !== "guide")
      pen.fillRect(0, 0, sheet.width, sheet.height);
    unfinished.value++;
    last = to;
    dab(to, radius);
  }
  const spacing = radius / 5;
  for (let gap = Math.hypot(to.x - last.x, to.y - last.y); gap >= spacing; gap -= spacing) {
    const share: number = spacing / gap;
    last = { x: last.x + (to.x - last.x) * share, y: last.y + (to.y - last.y) * share };
    dab(last, radius);
  }
  revision.value++;
}

async function keepStroke(name: Layer, pixels: ImageData): Promise<void> {
  // A browser renames a second download of one name, and a command would then read the first.
  const file = `${name}-${Math.random().toString(36).slice(2, 6)}.png`;
  try {
    latest = await engine.fromPixels(pixels, file);
    painted.add(latest);
    setOption(name, latest);
  } catch (error) {
    complain(error);
  } finally {
    unfinished.value--;
  }
}

let keeping = Promise.resolve();

export function endStroke(): void {
  if (!last) return;
  last = undefined;
  const [name, pixels] = [layer.value, pixelsOfSheet()];
  // In order, or a slow stroke would replace a later one.
  keeping = keeping.then(() => keepStroke(name, pixels));
}

/** For a first finger that turns out to be half of a pinch. */
export function dropStroke(): void {
  if (!last) return;
  last = undefined;
  unfinished.value--;
  reloads.value++;
}

/** A few of the picture's own colours, far apart, as a guide works best in those. */
export function swatches(image: ImageBitmap, count: number): string[] {
  const small = new OffscreenCanvas(24, 24).getContext("2d") as OffscreenCanvasRenderingContext2D;
  small.drawImage(image, 0, 0, 24, 24);
  const { data } = small.getImageData(0, 0, 24, 24);
  const colours = Array.from({ length: 24 * 24 }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)])
    .filter((rgba) => rgba[3])
    .map((rgba) => rgba.slice(0, 3));
  const chosen = colours.slice(0, 1);
  const gap = (rgb: number[]) =>
    Math.min(...chosen.map((other) => Math.hypot(...rgb.map((v, i) => v - (other[i] ?? 0)))));
  while (chosen.length && chosen.length < count)
    chosen.push(colours.reduce((best, rgb) => (gap(rgb) > gap(best) ? rgb : best)));
  const sum = (rgb: number[]) => rgb.reduce((a, b) => a + b);
  const hex = (rgb: number[]) => `#${rgb.map((v) => v.toString(16).padStart(2, "0")).join("")}`;
  return [...new Set(chosen.sort((a, b) => sum(a) - sum(b)).map(hex))];
}
