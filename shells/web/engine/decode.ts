// Opens any picture: a PNG by our own reader, and the rest by the browser's.

import { imageMeta } from "image-meta";
import { takeContainer } from "./containers.ts";
import { be32, join } from "./png.ts";
import { ANIMATED, checkPngHeader, type Decoded, isPng, readPng } from "./png-read.ts";
import { displayP3, packProfile, spaceOf } from "./profiles.ts";
import {
  type Bytes,
  checkSize,
  fromImageData,
  pickChannels,
  type Raster,
  turnUpright,
} from "./raster.ts";

const MAX_FILE_BYTES = 2 ** 31;
const HEAD_BYTES = 1 << 20; // enough to find the size, before a large file is read
const IN_METRES = 1; // pHYs's unit

const BAD_PROFILE = "This picture's colour profile is damaged or does not fit it, and is left out.";

const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

function checkHeader(head: Bytes): void {
  let size = { width: 1, height: 1 };
  try {
    size = imageMeta(head);
  } catch {
    // The browser may know a format that this does not.
  }
  checkSize(size);
}

/** In bands, as a phone's canvas holds only 16 megapixels. */
function pixelsOf(bitmap: ImageBitmap, colorSpace: PredefinedColorSpace): ImageData {
  const { width, height } = bitmap;
  const rows = Math.min(Math.ceil(2 ** 22 / width), height);
  const canvas = new OffscreenCanvas(width, rows).getContext("2d", {
    colorSpace,
    willReadFrequently: true,
  });
  if (!canvas) throw new RangeError("no canvas");
  const pixels = new ImageData(width, height);
  for (let y = 0; y < height; y += rows) {
    canvas.clearRect(0, 0, width, rows);
    canvas.drawImage(bitmap, 0, -y);
    pixels.data.set(
      canvas.getImageData(0, 0, width, Math.min(rows, height - y)).data,
      4 * width * y,
    );
  }
  return pixels;
}

/** Whether sRGB would clip some of its colours. */
function isWide(bitmap: ImageBitmap): boolean {
  const [SIDE, SLACK] = [256, 4];
  const draw = (from: CanvasImageSource, colorSpace: PredefinedColorSpace): OffscreenCanvas => {
    const canvas = new OffscreenCanvas(SIDE, SIDE);
    const context = canvas.getContext("2d", { colorSpace, willReadFrequently: true });
    if (context) context.imageSmoothingEnabled = false;
    context?.drawImage(from, 0, 0, SIDE, SIDE);
    return canvas;
  };
  const [direct, clipped] = [bitmap, draw(bitmap, "srgb")].map(
    (from) => draw(from, "display-p3").getContext("2d")?.getImageData(0, 0, SIDE, SIDE).data,
  );
  const differs = (value: number, i: number): boolean =>
    direct?.[i | 3] === 255 && Math.abs(value - (clipped?.[i] ?? value)) > SLACK;
  return direct?.some(differs) ?? false;
}

async function decodeInBrowser(
  file: Blob,
  mayBeWide = false,
): Promise<{ raster: Raster; wide: boolean }> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      "This file is damaged, or is not a picture that this page reads. Try a PNG or a JPEG.",
    );
  });
  try {
    checkSize(bitmap);
    const wide = mayBeWide && isWide(bitmap);
    return { raster: fromImageData(pixelsOf(bitmap, wide ? "display-p3" : "srgb")), wide };
  } finally {
    bitmap.close();
  }
}

export async function decode(file: Blob): Promise<Decoded> {
  if (file.size > MAX_FILE_BYTES) throw new Error("This file is past the limit of 2 GiB.");
  const head = await bytesOf(file.slice(0, HEAD_BYTES));
  if (isPng(head)) {
    checkPngHeader(head);
    return readPng(await bytesOf(file));
  }
  checkHeader(head);
  const bytes = await bytesOf(file);
  const container = takeContainer(bytes);
  if (container.animated) throw new Error(ANIMATED);
  const { raster, wide } = await decodeInBrowser(
    new Blob([bytes], { type: file.type }),
    container.mayBeWide,
  );

  const { profile = wide ? displayP3() : undefined, density, orientation } = container;
  const space = profile && spaceOf(profile);
  const grey = container.grey && space !== "RGB ";
  const fits = profile && space === (grey ? "GRAY" : "RGB ");
  const chunks: Record<string, Bytes> = {};
  if (fits) chunks.iCCP = packProfile(profile);
  if (density) chunks.pHYs = join([...density.map(be32), [IN_METRES]]);
  const image = { raster: grey ? pickChannels(raster, [0]) : raster, metadata: { chunks, grey } };
  return {
    ...turnUpright(image, orientation),
    warning: profile && !fits ? BAD_PROFILE : undefined,
  };
}
