// A picture's samples, as a PNG holds them and the library takes them.

import type { Size } from "./api.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Raster extends Size {
  /** Grey or an index, grey and alpha, RGB, or RGBA. */
  readonly channels: number;
  /** Below 8 bits, each sample still has a byte. 16 bits are big-endian. */
  readonly depth: number;
  readonly samples: Bytes;
  /** RGBA for each index. */
  readonly palette?: Bytes;
  /** The grey or RGB that is transparent. */
  readonly clear?: readonly number[];
}

/** What a file says beside its samples. It holds for any rearrangement of them. */
export interface Metadata {
  /** The data of the PNG chunks that are carried over, by type. */
  readonly chunks: Readonly<Record<string, Bytes>>;
  /** The chunks describe a grey picture. */
  readonly grey?: boolean;
  readonly recipe?: string;
}

export interface Image {
  readonly raster: Raster;
  readonly metadata: Metadata;
}

// The library's own, which a header is held to before anything is decoded.
const MAX_SIDE = 65535;
const MAX_PIXELS = 2 ** 27;

export function checkSize({ width, height }: Size): void {
  if (!width || !height) throw new Error("This picture has no pixels.");
  if (Math.max(width, height) > MAX_SIDE || width * height > MAX_PIXELS) {
    throw new Error(
      `This picture is ${width} × ${height}, past the limit of 134 megapixels and 65,535 pixels a side. Scale it down first.`,
    );
  }
}

export function pixelBytes(raster: Pick<Raster, "channels" | "depth">): number {
  return raster.depth === 16 ? 2 * raster.channels : raster.channels;
}

export function isGrey(raster: Raster): boolean {
  return raster.channels < 3 && !raster.palette;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The pixel at x and y is the one at the index `column(x) + row(y)` of `raster`. */
function gather(
  raster: Raster,
  { width, height }: Size,
  column: (x: number) => number,
  row: (y: number) => number,
): Raster {
  const step = pixelBytes(raster);
  const from = raster.samples;
  const samples = new Uint8Array(width * height * step);
  const columns = Int32Array.from({ length: width }, (_, x) => column(x) * step);
  for (let y = 0, to = 0; y < height; y++) {
    const start = row(y) * step;
    for (let x = 0; x < width; x++) {
      const at = start + (columns[x] as number);
      for (let i = 0; i < step; i++) samples[to++] = from[at + i] as number;
    }
  }
  return { ...raster, width, height, samples };
}

/** Picks pixels without mixing them, so that each colour keeps its share. */
export function sample(raster: Raster, side: number): Raster {
  const scale = side / Math.max(raster.width, raster.height);
  const width = Math.max(Math.round(raster.width * scale), 1);
  const height = Math.max(Math.round(raster.height * scale), 1);
  return gather(
    raster,
    { width, height },
    (x) => Math.floor(((x + 0.5) * raster.width) / width),
    (y) => Math.floor(((y + 0.5) * raster.height) / height) * raster.width,
  );
}

/** `orientation` is EXIF's, from 1 to 8. */
export function turnUpright(image: Image, orientation = 1): Image {
  if (orientation === 1) return image;
  const { raster, metadata } = image;
  const { width, height } = raster;
  const mirrored = [2, 3, 7, 8].includes(orientation);
  const flipped = [3, 4, 6, 7].includes(orientation);
  const column = (x: number): number => (mirrored ? width - 1 - x : x);
  const row = (y: number): number => (flipped ? height - 1 - y : y) * width;
  if (orientation < 5) return { raster: gather(raster, raster, column, row), metadata };
  const chunks = { ...metadata.chunks };
  const density = chunks.pHYs; // four bytes across, four down, and a unit
  if (density) chunks.pHYs = density.map((byte, i) => (i < 8 ? (density[i ^ 4] ?? 0) : byte));
  return {
    raster: gather(raster, { width: height, height: width }, row, column),
    metadata: { ...metadata, chunks },
  };
}

/** Keeps only these channels of each pixel. */
export function pickChannels(raster: Raster, channels: readonly number[]): Raster {
  const offsets = raster.depth === 16 ? channels.flatMap((c) => [2 * c, 2 * c + 1]) : channels;
  const step = pixelBytes(raster);
  const from = raster.samples;
  const samples = new Uint8Array(raster.width * raster.height * offsets.length);
  for (const [i, offset] of offsets.entries()) {
    for (let at = offset, to = i; at < from.length; at += step, to += offsets.length) {
      samples[to] = from[at] as number;
    }
  }
  return { ...raster, channels: channels.length, samples };
}

/** From a canvas's RGBA. It has alpha only if some pixel needs it. */
export function fromImageData({ width, height, data }: ImageData): Raster {
  const samples = new Uint8Array(data.buffer, data.byteOffset, data.length);
  const raster = { width, height, channels: 4, depth: 8, samples };
  for (let at = 3; at < samples.length; at += 4) if (samples[at] !== 255) return raster;
  return pickChannels(raster, [0, 1, 2]);
}
