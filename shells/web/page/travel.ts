// Playing the pixels' travel, and saving it as a clip.

import { effect, signal } from "@preact/signals";
import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  WebMOutputFormat,
} from "mediabunny";
import type { Picture, Recipes, Work } from "../engine/api.ts";
import { clamp, engine, longerSide } from "./library.ts";
import { PREVIEW_SIDE, replace } from "./preview.ts";
import { recipes, source } from "./project.ts";
import { abortable, complain } from "./tasks.ts";
import { mode } from "./view.ts";

const FPS = 30;
/** A loop: the input, the way out, the result, and the way back. */
const [HOLD, WAY] = [0.5, 2];
const SECONDS = 2 * (HOLD + WAY);
const [LEAST_CLIP_SIDE, MOST_CLIP_SIDE] = [480, 1280];

export const travelFrame = signal<ImageBitmap | null>(null);
export const isPlaying = signal(false);
/** From 0, the input, to 1, the result. */
export const position = signal(0);

function positionAt(seconds: number): number {
  const fromMiddle = Math.abs(((seconds + SECONDS - HOLD / 2) % SECONDS) - SECONDS / 2);
  return clamp((WAY + HOLD / 2 - fromMiddle) / WAY, 0, 1);
}

const eased = (share: number): number => share * share * (3 - 2 * share);

async function play(picture: Picture, settings: Recipes, signal: AbortSignal): Promise<void> {
  const travel = await engine.travel(picture, settings, { side: PREVIEW_SIDE, signal });
  try {
    let start: number | undefined;
    let drawn: number | undefined;
    while (!signal.aborted) {
      const now = (await new Promise(requestAnimationFrame)) / 1000;
      start = isPlaying.value ? (start ?? now - HOLD - position.value * WAY) : undefined;
      if (start !== undefined) position.value = positionAt(now - start);
      if (drawn === position.value) continue;
      drawn = position.value;
      const image = await travel.frame(eased(drawn));
      if (signal.aborted) image.close();
      else replace(travelFrame, image);
    }
  } finally {
    travel.close();
  }
}

effect(() => {
  if (mode.value !== "travel") return;
  position.value = 0;
  isPlaying.value = !matchMedia("(prefers-reduced-motion: reduce)").matches;
});

effect(() => {
  replace(travelFrame, null);
  if (mode.value !== "travel") return;
  const [picture, settings] = [source.value, recipes.value];
  return abortable(
    (signal) => play(picture, settings, signal),
    (error) => {
      complain(error);
      mode.value = "result";
    },
  );
});

/** H.264 in MP4, which plays everywhere, or WebM in a browser that cannot write that. */
export async function makeClip(
  picture: Picture,
  settings: Recipes,
  { signal, onProgress }: Required<Work>,
): Promise<Blob> {
  const travel = await engine.travel(picture, settings, {
    side: MOST_CLIP_SIDE,
    signal,
    onProgress: (share) => onProgress(share / 4),
  });
  let output: Output | undefined;
  try {
    // Encoders want even sides, and some refuse very short ones.
    const scale = Math.ceil(LEAST_CLIP_SIDE / longerSide(travel));
    const side = (length: number) => Math.max(2 * Math.floor((length * scale) / 2), 32);
    const [width, height] = [side(travel.width), side(travel.height)];
    // Moving grain needs far more than camera footage: this is half a bit for each pixel.
    const bitrate = (width * height * FPS) / 2;
    const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], {
      width,
      height,
      bitrate,
    });
    if (!codec) throw new Error("This browser cannot write video here. Try a recent Chrome.");
    const format = codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat();
    const target = new BufferTarget();
    const canvas = new OffscreenCanvas(width, height);
    const pen = canvas.getContext("2d", { alpha: false }) as OffscreenCanvasRenderingContext2D;
    pen.imageSmoothingEnabled = false;
    const video = new CanvasSource(canvas, { codec, bitrate });
    output = new Output({ format, target });
    output.addVideoTrack(video, { frameRate: FPS });
    await output.start();
    for (let index = 0; index < SECONDS * FPS; index++) {
      signal.throwIfAborted();
      const image = await travel.frame(eased(positionAt(index / FPS)));
      const [wide, high] = [image.width * scale, image.height * scale];
      pen.clearRect(0, 0, width, height);
      pen.drawImage(image, (width - wide + 1) >> 1, (height - high + 1) >> 1, wide, high);
      image.close();
      await video.add(index / FPS, 1 / FPS);
      onProgress(1 / 4 + (3 / 4) * (index / (SECONDS * FPS)));
    }
    await output.finalize();
    return new Blob([target.buffer ?? ""], { type: format.mimeType });
  } finally {
    travel.close();
    if (output?.state === "started") await output.cancel();
  }
}
