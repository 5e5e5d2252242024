// The engine, and the pictures that come with the page.

import chelsea from "../../../data/chelsea.png";
import dandelion from "../../../data/dandelion.png";
import type { Option, Picture, Size } from "../engine/api.ts";
import { startEngine } from "../engine/engine.ts";

export const engine = await startEngine();

export const optionNamed = (name: string): Option | undefined =>
  engine.options.find((option) => option.name === name);

export const longerSide = (size: Size): number => Math.max(size.width, size.height);

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Black in the middle and white at the corners. */
function halo(side: number): ImageData {
  const pixels = new ImageData(side, side);
  for (let i = 0; i < side * side; i++) {
    const x = ((i % side) + 0.5) / side - 0.5;
    const y = (Math.floor(i / side) + 0.5) / side - 0.5;
    const grey = (Math.sqrt(x * x + y * y) - 0.12) * 640;
    pixels.data.set([grey, grey, grey, 255], 4 * i);
  }
  return pixels;
}

export const [sample, sampleTarget, sampleFade]: [Picture, Picture, Picture] = await Promise.all([
  engine.open(new Blob([dandelion]), "dandelion.png"),
  engine.open(new Blob([chelsea]), "chelsea.png"),
  engine.fromPixels(halo(256), "vignette.png"),
]);

export const CREDITS =
  "The dandelions are by Clemens Engelhardt, and the cat by Stefan van der Walt. Both are CC0.";
