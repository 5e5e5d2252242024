// PNGs for the engine's tests, made and taken apart with none of its code.

import { deflateSync } from "node:zlib";
import crc from "crc-32";

export type Chunks = [type: string, data: Buffer][];

export const words = (...values: number[]) =>
  Buffer.from(values.map((value) => value.toString(16).padStart(8, "0")).join(""), "hex");

export function noise(count: number, seed: number) {
  let state = seed;
  return Buffer.from(
    Array.from({ length: count }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      return state >>> 24;
    }),
  );
}

export function pngOf(chunks: Chunks) {
  const framed = chunks.map(([type, data]) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([words(data.length), body, words(crc.buf(body) >>> 0)]);
  });
  return Buffer.concat([words(0x89504e47, 0x0d0a1a0a), ...framed]);
}

export function chunksOf(png: Buffer) {
  const chunks: Chunks = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    chunks.push([
      png.toString("latin1", at + 4, at + 8),
      png.subarray(at + 8, at + 8 + png.readUInt32BE(at)),
    ]);
  }
  return chunks;
}

export const header = (
  width: number,
  height: number,
  depth = 8,
  colour = 2,
  interlace = 0,
): Chunks[0] => [
  "IHDR",
  Buffer.concat([words(width, height), Buffer.of(depth, colour, 0, 0, interlace)]),
];

export const END: Chunks[0] = ["IEND", Buffer.of()];

/** 27 by 19. Any bytes are valid rows, so these are noise under each filter in turn. */
export function noisyChunks(
  colour: number,
  depth: number,
  interlace: number,
  extra: Chunks = [],
): Chunks {
  const channels = [1, 0, 3, 1, 2, 0, 4][colour] ?? 0;
  const sizes = interlace
    ? [
        [4, 3],
        [3, 3],
        [7, 2],
        [7, 5],
        [14, 5],
        [13, 10],
        [27, 9],
      ]
    : [[27, 19]];
  const rows = sizes
    .flatMap(([width = 0, height = 0]) =>
      Array(height).fill(Math.ceil((width * channels * depth) / 8)),
    )
    .map((bytes, y) => Buffer.concat([Buffer.of(y % 5), noise(bytes, y + depth)]));
  return [
    header(27, 19, depth, colour, interlace),
    ...extra,
    ["IDAT", deflateSync(Buffer.concat(rows))],
    END,
  ];
}

export const exifOf = (orientation: number) =>
  words(0x4d4d002a, 8, 0x00010112, 0x00030000, 0x00010000 | orientation, 0, 0);
