// Writes a raster as a PNG of the same form, with the chunks that the command would give it.

import crc32 from "crc-32";
import { Deflate, deflate, Z_DEFAULT_STRATEGY, Z_RLE } from "pako";
import { ascii, be16, be32, join, paeth, RECIPE_KEYWORD, rowBytes, SIGNATURE } from "./png.ts";
import { type Bytes, type Image, isGrey, pixelBytes, type Raster } from "./raster.ts";

const FILTERS = [0, 1, 2, 3, 4];
const RUN = 32; // rows that share a filter
const LEVEL = 2;

function chunk(type: string, data: Bytes | readonly number[]): Bytes[] {
  const body = data instanceof Uint8Array ? data : Uint8Array.from(data);
  const sum = crc32.buf(body, crc32.buf(ascii(type)));
  return [join([be32(body.length), ascii(type)]), body, Uint8Array.from(be32(sum))];
}

/** A shape can have given the picture alpha or colour since `old` was read. */
function significantBits(raster: Raster, old: Bytes): Bytes[] {
  const [count, depth] = raster.palette ? [3, 8] : [raster.channels, raster.depth];
  const bits = Array.from({ length: count }, (_, i) => {
    const isAlpha = count % 2 === 0 && i === count - 1;
    return (!isAlpha ? old[old.length < 3 ? 0 : i] : old.length % 2 ? depth : old.at(-1)) ?? 0;
  });
  return bits.every((bit) => bit > 0 && bit <= depth) ? chunk("sBIT", bits) : [];
}

function front({ raster, metadata }: Image): Bytes[] {
  const { width, height, depth, channels, palette, clear } = raster;
  const colour = palette ? 3 : (channels > 2 ? 2 : 0) + (channels % 2 ? 0 : 4);
  const parts = [
    SIGNATURE,
    ...chunk("IHDR", [...be32(width), ...be32(height), depth, colour, 0, 0, 0]),
  ];
  for (const [type, data] of Object.entries(metadata.chunks)) {
    if (type === "sBIT") parts.push(...significantBits(raster, data));
    else if (type !== "iCCP" || !!metadata.grey === isGrey(raster))
      parts.push(...chunk(type, data));
  }
  if (palette) {
    const alphas = palette.filter((_, i) => i % 4 === 3);
    const count = alphas.findLastIndex((alpha) => alpha < 255) + 1;
    parts.push(
      ...chunk(
        "PLTE",
        palette.filter((_, i) => i % 4 < 3),
      ),
    );
    if (count) parts.push(...chunk("tRNS", alphas.subarray(0, count)));
  } else if (clear && channels % 2) parts.push(...chunk("tRNS", clear.flatMap(be16)));
  if (metadata.recipe) parts.push(...chunk("tEXt", ascii(`${RECIPE_KEYWORD}\0${metadata.recipe}`)));
  return parts;
}

/** Fills `out` with the filter's number and the row. The top row takes no filter but 0. */
function filterRow(raster: Raster, y: number, filter: number, out: Bytes): Bytes {
  const { samples, depth } = raster;
  const step = pixelBytes(raster);
  const size = step * raster.width;
  const row = samples.subarray(y * size, (y + 1) * size);
  const up = samples.subarray((y - 1) * size, y * size);
  const at = (bytes: Bytes, i: number): number => (i < 0 ? 0 : (bytes[i] as number));
  out[0] = filter;
  if (depth < 8) {
    out.fill(0);
    for (let x = 0, bit = 8; x < size; x++, bit += depth) {
      out[bit >> 3] = at(out, bit >> 3) | (at(row, x) << (8 - depth - (bit & 7)));
    }
  } else if (filter === 0) out.set(row, 1);
  else if (filter === 1) for (let i = 0; i < size; i++) out[i + 1] = at(row, i) - at(row, i - step);
  else if (filter === 2) for (let i = 0; i < size; i++) out[i + 1] = at(row, i) - at(up, i);
  else if (filter === 3) {
    for (let i = 0; i < size; i++) out[i + 1] = at(row, i) - ((at(row, i - step) + at(up, i)) >> 1);
  } else {
    for (let i = 0; i < size; i++) {
      out[i + 1] = at(row, i) - paeth(at(row, i - step), at(up, i), at(up, i - step));
    }
  }
  return out;
}

/** The one that leaves the smallest differences, as the PNG specification suggests. */
function chooseFilter(raster: Raster, y: number, out: Bytes): number {
  if (y === 0 || raster.palette || raster.depth < 8) return 0;
  const costs = FILTERS.map((filter) =>
    filterRow(raster, y, filter, out).reduce((sum, byte) => sum + Math.min(byte, 256 - byte), 0),
  );
  return costs.indexOf(Math.min(...costs));
}

/** A smooth picture packs smaller if only runs of a byte are sought, and a dithered one larger. */
function chooseStrategy(raster: Raster, out: Bytes): typeof Z_RLE | typeof Z_DEFAULT_STRATEGY {
  const rows = [1, 2, 3].map((quarter) => {
    const y = (raster.height * quarter) >> 2;
    return filterRow(raster, y, chooseFilter(raster, y, out), out).slice();
  });
  const byRuns = deflate(join(rows), { level: LEVEL, strategy: Z_RLE });
  return byRuns.length <= deflate(join(rows), { level: LEVEL }).length ? Z_RLE : Z_DEFAULT_STRATEGY;
}

/** One that is not `compressed` is quick to write and to read. */
export function writePng(
  image: Image,
  compressed = true,
  onProgress?: (share: number) => void,
): Bytes[] {
  const { raster } = image;
  const parts = front(image);
  const out = new Uint8Array(rowBytes(raster, raster.width) + 1);
  const method = compressed
    ? { level: LEVEL, strategy: chooseStrategy(raster, out) }
    : { level: 0 };
  const deflater = new Deflate({ ...method, chunkSize: 1 << 18 });
  deflater.onData = (data) => parts.push(...chunk("IDAT", data));
  for (let y = 0, filter = 0; y < raster.height; y++) {
    if (compressed && y % RUN === 1) {
      filter = chooseFilter(raster, y, out);
      onProgress?.(y / raster.height);
    }
    deflater.push(filterRow(raster, y, filter, out), y === raster.height - 1);
  }
  return [...parts, ...chunk("IEND", [])];
}

export function pngBlob(parts: Bytes[]): Blob {
  return new Blob(parts, { type: "image/png" });
}
