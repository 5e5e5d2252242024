// Reads a still PNG to its exact samples. It takes and refuses what the command does.

import crc32 from "crc-32";
import { readExif } from "./exif.ts";
import {
  inflate,
  inflateWhole,
  latin1,
  paeth,
  RECIPE_KEYWORD,
  rowBytes,
  SIGNATURE,
} from "./png.ts";
import {
  type Bytes,
  checkSize,
  type Image,
  pixelBytes,
  type Raster,
  turnUpright,
  viewOf,
} from "./raster.ts";

type Form = Omit<Raster, "samples">;

interface Chunk {
  readonly type: string;
  readonly data: Bytes;
}

export interface Decoded extends Image {
  readonly warning?: string;
}

// The least and most bytes of each chunk that is carried over.
const CARRIED = new Map<string, [number, number]>([
  ["iCCP", [4, Infinity]],
  ["sRGB", [1, 1]],
  ["gAMA", [4, 4]],
  ["cHRM", [32, 32]],
  ["cICP", [4, 4]],
  ["pHYs", [9, 9]],
  ["sBIT", [1, 4]],
  ["mDCV", [24, 24]],
  ["cLLI", [8, 8]],
]);

const INDEXED = 3;
const COLOUR_TYPES = new Map([
  [0, { channels: 1, depths: [1, 2, 4, 8, 16] }],
  [2, { channels: 3, depths: [8, 16] }],
  [INDEXED, { channels: 1, depths: [1, 2, 4, 8] }],
  [4, { channels: 2, depths: [8, 16] }],
  [6, { channels: 4, depths: [8, 16] }],
]);

// The first pixel of each pass, and its steps across and down.
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;

const MAX_RATIO = 1032; // of deflate
const MAX_TEXT_BYTES = 1 << 20;

export const ANIMATED = "This picture is animated. Choose a still one, such as one of its frames.";

const damaged = (fault: string): Error => new Error(`This PNG is damaged: ${fault}.`);
const isOptional = (type: string): boolean => (type.charCodeAt(0) & 0x20) !== 0;

export function isPng(head: Uint8Array): boolean {
  return latin1(head.subarray(1, 4)) === "PNG";
}

/** Those before IEND. */
function* chunksOf(file: Bytes, onLeftOut?: () => void): Generator<Chunk, undefined> {
  if (SIGNATURE.some((byte, i) => file[i] !== byte)) throw damaged("its signature is altered");
  const view = viewOf(file);
  for (let at = SIGNATURE.length; ; ) {
    const end = at + 12 > file.length ? Infinity : at + 8 + view.getUint32(at);
    if (end + 4 > file.length) throw damaged("it is cut short");
    const type = latin1(file.subarray(at + 4, at + 8));
    if (crc32.buf(file.subarray(at + 4, end)) !== view.getInt32(end)) {
      if (!isOptional(type)) throw damaged("a chunk fails its checksum");
      onLeftOut?.();
    } else if (type === "IEND") return;
    else yield { type, data: file.subarray(at + 8, end) };
    at = end + 4;
  }
}

interface Header {
  readonly form: Form;
  readonly indexed: boolean;
  readonly interlaced: boolean;
  /** Apple's variant has no zlib header, and stores blue first, multiplied by alpha. */
  readonly apple: boolean;
}

function takeHeader(chunks: Iterator<Chunk, undefined>): Header {
  let chunk = chunks.next().value;
  const apple = chunk?.type === "CgBI";
  if (apple) chunk = chunks.next().value;
  if (chunk?.type !== "IHDR" || chunk.data.length !== 13) throw damaged("it has no header");
  const [depth = 0, colour = 0, compression, filter, interlace = 0] = chunk.data.subarray(8);
  const kind = COLOUR_TYPES.get(colour);
  if (!kind?.depths.includes(depth) || compression || filter || interlace > 1) {
    throw damaged("its header is invalid");
  }
  const view = viewOf(chunk.data);
  const form = {
    width: view.getUint32(0),
    height: view.getUint32(4),
    channels: kind.channels,
    depth,
  };
  checkSize(form);
  return { form, indexed: colour === INDEXED, interlaced: interlace === 1, apple };
}

/** Refuses a size past the limits. It needs only the first hundred bytes of the file. */
export function checkPngHeader(head: Bytes): void {
  takeHeader(chunksOf(head));
}

function withPalette(form: Form, data: Bytes): Form {
  if (form.palette || !data.length || data.length % 3 || data.length > 3 * 256) {
    throw damaged("its palette is invalid");
  }
  const palette = new Uint8Array(4 * Math.min(data.length / 3, 1 << form.depth));
  return {
    ...form,
    palette: palette.map((_, i) => (i % 4 === 3 ? 255 : (data[i - (i >> 2)] ?? 0))),
  };
}

function withTransparency(form: Form, indexed: boolean, data: Bytes): Form {
  if (indexed) {
    if (!form.palette) throw damaged("its transparency precedes its palette");
    return {
      ...form,
      palette: form.palette.map((old, i) => (i % 4 === 3 ? (data[i >> 2] ?? old) : old)),
    };
  }
  if (form.channels % 2 === 0) return form;
  if (data.length !== 2 * form.channels) throw damaged("its transparent colour is invalid");
  const sample = (i: number): number => viewOf(data).getUint16(2 * i) & ((1 << form.depth) - 1);
  return { ...form, clear: Array.from({ length: form.channels }, (_, i) => sample(i)) };
}

function textOf({ type, data }: Chunk, keyword: string): string | undefined {
  if (!["tEXt", "zTXt", "iTXt"].includes(type)) return undefined;
  let at = keyword.length + 1;
  if (latin1(data.subarray(0, at)) !== `${keyword}\0`) return undefined;
  const packed = type === "zTXt" || (type === "iTXt" && data[at] !== 0);
  if (type === "zTXt") at += 1;
  if (type === "iTXt") at = data.indexOf(0, data.indexOf(0, at + 2) + 1) + 1; // past two names
  const stored = data.subarray(at, at + MAX_TEXT_BYTES);
  const text = packed ? inflateWhole(stored, MAX_TEXT_BYTES) : stored;
  return text && latin1(text).split("\0")[0];
}

function exifIn(chunk: Chunk): Uint8Array | undefined {
  if (chunk.type === "eXIf") return chunk.data;
  // ImageMagick and exiv2 keep it as text: an empty line, a name, a length, and then hex digits.
  const text = textOf(chunk, "Raw profile type exif") ?? textOf(chunk, "Raw profile type APP1");
  const pairs = text
    ?.split("\n")
    .slice(3)
    .join("")
    .match(/[\da-f]{2}/gi);
  return pairs ? Uint8Array.from(pairs, (pair) => Number.parseInt(pair, 16)) : undefined;
}

/** In place. Both rows open with `step` zeros. */
function unfilter(filter: number | undefined, row: Bytes, up: Bytes, step: number): void {
  const end = row.length;
  const at = (bytes: Bytes, i: number): number => bytes[i] as number;
  if (filter === 1) for (let i = step; i < end; i++) row[i] = at(row, i) + at(row, i - step);
  else if (filter === 2) for (let i = step; i < end; i++) row[i] = at(row, i) + at(up, i);
  else if (filter === 3) {
    for (let i = step; i < end; i++) row[i] = at(row, i) + ((at(row, i - step) + at(up, i)) >> 1);
  } else if (filter === 4) {
    for (let i = step; i < end; i++) {
      row[i] = at(row, i) + paeth(at(row, i - step), at(up, i), at(up, i - step));
    }
  } else if (filter !== 0) throw damaged("a row has an unknown filter");
}

function decodeSamples({ form, interlaced, apple }: Header, packed: readonly Bytes[]): Bytes {
  const passes = (interlaced ? ADAM7 : ([[0, 0, 1, 1]] as const))
    .map(([left, top, across, down]) => {
      const width = Math.ceil((form.width - left) / across);
      const height = Math.ceil((form.height - top) / down);
      return { left, top, across, down, width, height, pitch: rowBytes(form, width) + 1 };
    })
    .filter((pass) => pass.width > 0 && pass.height > 0);
  const size = passes.reduce((sum, pass) => sum + pass.pitch * pass.height, 0);
  const short = damaged("its data falls short of its declared size");
  if (size / MAX_RATIO > packed.reduce((sum, part) => sum + part.length, 0)) throw short;

  const rows = new Uint8Array(size);
  let found = 0;
  const take = (piece: Bytes, at: number): void => {
    if (at < size) rows.set(piece.subarray(0, size - at), at);
    found = at + piece.length;
  };
  if (!inflate(packed, 2 * size + (1 << 20), take, apple))
    throw damaged("its compressed data is invalid");
  if (found < size) throw short;

  const { depth } = form;
  const step = pixelBytes(form);
  const samples = new Uint8Array(form.width * form.height * step);
  let start = 0;
  for (const { left, top, across, down, width, height, pitch } of passes) {
    let [row, up] = [new Uint8Array(step + pitch - 1), new Uint8Array(step + pitch - 1)];
    for (let y = 0; y < height; y++, start += pitch, [row, up] = [up, row]) {
      row.set(rows.subarray(start + 1, start + pitch), step);
      unfilter(rows[start], row, up, step);
      const to = ((top + y * down) * form.width + left) * step;
      if (depth < 8) {
        for (let x = 0, bit = 0; x < width; x++, bit += depth) {
          const byte = row[step + (bit >> 3)] as number;
          samples[to + x * across] = (byte >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
        }
      } else if (across === 1) samples.set(row.subarray(step), to);
      else {
        for (let i = 0; i < step; i++) {
          for (let x = 0; x < width; x++) {
            samples[to + x * across * step + i] = row[(x + 1) * step + i] as number;
          }
        }
      }
    }
  }
  return samples;
}

function convertApple({ samples, channels }: Raster): void {
  for (let at = 0; at < samples.length; at += channels) {
    const alpha = (channels === 4 && samples[at + 3]) || 255;
    const colour = samples.subarray(at, at + 3).reverse();
    colour.set(colour.map((value) => Math.min((value * 255 + (alpha >> 1)) / alpha, 255)));
  }
}

/** An index past the palette is opaque black. */
function padPalette(palette: Bytes, samples: Bytes): Bytes {
  let highest = palette.length / 4 - 1;
  for (let i = 0; i < samples.length; i++) highest = Math.max(highest, samples[i] as number);
  return new Uint8Array(4 * highest + 4).map((_, i) => palette[i] ?? (i % 4 === 3 ? 255 : 0));
}

export function readPng(file: Bytes): Decoded {
  let warning: string | undefined;
  const stream = chunksOf(file, () => {
    warning = "An optional part of this PNG fails its checksum, and is left out.";
  });
  const header = takeHeader(stream);
  const chunks: Record<string, Bytes> = {};
  const packed: Bytes[] = [];
  let form = header.form;
  let recipe: string | undefined;
  let orientation: number | undefined;
  let previous = "";
  for (const chunk of stream) {
    const { type, data } = chunk;
    const inFront = packed.length === 0;
    if (type === "IDAT" && (inFront || previous === type)) packed.push(data);
    else if (type === "PLTE" && inFront) form = header.indexed ? withPalette(form, data) : form;
    else if (type === "tRNS" && inFront) form = withTransparency(form, header.indexed, data);
    else if (!isOptional(type)) throw damaged("an essential chunk is unknown or out of order");
    else if (
      type === "fdAT" ||
      (type === "acTL" && data.length === 8 && viewOf(data).getUint32(0) > 1)
    ) {
      throw new Error(ANIMATED);
    }
    const [least, most] = CARRIED.get(type) ?? [1, 0];
    if (inFront && data.length >= least && data.length <= most) chunks[type] ??= data.slice();
    const text = inFront && type === "tEXt" ? textOf(chunk, RECIPE_KEYWORD) : undefined;
    if (text && /^pixsort \d+\.\d+\../.test(text)) recipe ??= text;
    orientation ??= readExif(exifIn(chunk)).orientation;
    previous = type;
  }
  if (!packed.length) throw damaged("it has no pixel data");
  if (header.indexed && !form.palette) throw damaged("it has no palette");

  const samples = decodeSamples(header, packed);
  const raster = { ...form, samples, palette: form.palette && padPalette(form.palette, samples) };
  if (header.apple && form.channels >= 3 && form.depth === 8) convertApple(raster);
  const grey = form.channels < 3 && !header.indexed;
  return { ...turnUpright({ raster, metadata: { chunks, grey, recipe } }, orientation), warning };
}
