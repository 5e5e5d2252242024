// Opens any picture: a PNG by our own reader, and the rest by the browser's.

import { imageMeta } from "image-meta";
import { join, latin1 } from "./png.ts";
import { checkPngHeader, type Decoded, isPng, readPng } from "./png-read.ts";
import { displayP3, packProfile } from "./profiles.ts";
import {
  type Bytes,
  checkSize,
  fromImageData,
  pickChannels,
  type Raster,
  viewOf,
} from "./raster.ts";

const MAX_FILE_BYTES = 2 ** 31;
const HEAD_BYTES = 1 << 20; // a JPEG's size comes after its EXIF and its profile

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

/** Takes the ICC profile out of a JPEG, so that every browser leaves its samples as they are. */
function splitJpeg(file: Bytes): { plain: Blob; profile: Bytes } {
  const [APP2, START_OF_SCAN, ICC] = [0xe2, 0xda, "ICC_PROFILE\0"];
  const kept = [file.subarray(0, 2)];
  const pieces: Bytes[] = [];
  let at = 2;
  while (at + 4 <= file.length && file[at] === 0xff && file[at + 1] !== START_OF_SCAN) {
    const size = file[at + 1] === 0xff ? 1 : 2 + viewOf(file).getUint16(at + 2);
    const segment = file.subarray(at, at + size);
    const isPiece = segment[1] === APP2 && latin1(segment.subarray(4, 16)) === ICC;
    (isPiece ? pieces : kept).push(segment);
    at += size;
  }
  pieces.sort((a, b) => (a[16] ?? 0) - (b[16] ?? 0));
  const profile = join(pieces.map((piece) => piece.subarray(18)));
  return { plain: new Blob([...kept, file.subarray(at)], { type: "image/jpeg" }), profile };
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
  mayBeWide: boolean,
): Promise<{ raster: Raster; wide: boolean }> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(
      "This file is damaged, or is not a picture that this browser reads. Try a PNG or a JPEG.",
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
  const jpeg = head[0] === 0xff && head[1] === 0xd8 ? splitJpeg(await bytesOf(file)) : undefined;
  const space = jpeg && latin1(jpeg.profile.subarray(16, 20));
  if (jpeg && (space === "RGB " || space === "GRAY")) {
    const { raster } = await decodeInBrowser(jpeg.plain, false);
    const grey = space === "GRAY";
    const chunks = { iCCP: packProfile(jpeg.profile) };
    return { raster: grey ? pickChannels(raster, [0]) : raster, metadata: { chunks, grey } };
  }
  const { raster, wide } = await decodeInBrowser(file, !jpeg);
  return { raster, metadata: { chunks: wide ? { iCCP: packProfile(displayP3()) } : {} } };
}
