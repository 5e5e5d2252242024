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

/** 240 by 120 pixels an inch, and Adobe RGB as DCF states it. */
export const CAMERA_EXIF = Buffer.from(
  [
    "4d4d002a 00000008",
    "0003 011a00050000000100000032 011b0005000000010000003a 876900040000000100000042 00000000",
    "000000f000000001 000000f000000002",
    "0002 a001000300000001ffff0000 a00500040000000100000060 00000000",
    "0001 000100020000000452303300 00000000",
  ]
    .join("")
    .replaceAll(" ", ""),
  "hex",
);

export function withSegments(jpeg: Buffer, marker: number, ...contents: Buffer[]) {
  const head = (data: Buffer) => words(0xff000000 + (marker << 16) + data.length + 2);
  const segments = contents.flatMap((data) => [head(data), data]);
  return Buffer.concat([jpeg.subarray(0, 2), ...segments, jpeg.subarray(2)]);
}
