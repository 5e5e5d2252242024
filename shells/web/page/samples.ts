// The pictures that come with the page.

import chelsea from "../../../data/chelsea.png";
import dandelion from "../../../data/dandelion.jpg";
import type { Picture } from "../engine/api.ts";
import { engine } from "./library.ts";

/** Black in the middle and white at the corners. */
function vignette(side: number): ImageData {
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
  // It is named for the PNG that it is downloaded as.
  engine.open(new Blob([dandelion]), "dandelion.png"),
  engine.open(new Blob([chelsea]), "chelsea.png"),
  engine.fromPixels(vignette(256), "vignette.png"),
]);

export const CREDITS =
  "The dandelions are by Clemens Engelhardt, and the cat by Stefan van der Walt. Both are CC0.";
