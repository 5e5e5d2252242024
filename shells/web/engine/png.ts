// What reading and writing a PNG share.

import { Inflate } from "pako";
import type { Bytes, Raster } from "./raster.ts";

export const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
export const RECIPE_KEYWORD = "Software";

const decoder = new TextDecoder("latin1");
export const latin1 = (bytes: Uint8Array): string => decoder.decode(bytes);
export const ascii = (text: string): Bytes => new TextEncoder().encode(text);

export const be16 = (value: number): number[] => [(value >> 8) & 255, value & 255];
export const be32 = (value: number): number[] => [...be16(value >> 16), ...be16(value)];

export function join(parts: readonly ArrayLike<number>[]): Bytes {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function rowBytes(form: Pick<Raster, "channels" | "depth">, width: number): number {
  return Math.ceil((width * form.channels * form.depth) / 8);
}

export function paeth(left: number, up: number, corner: number): number {
  const a = Math.abs(up - corner);
  const b = Math.abs(left - corner);
  const c = Math.abs(left + up - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

/** Gives `take` each piece and its offset. False if the stream is damaged or gives over `most`. */
export function inflate(
  parts: readonly Uint8Array[],
  most: number,
  take: (piece: Bytes, at: number) => void,
  raw = false,
): boolean {
  const PUSH_BYTES = 1 << 14; // which inflate to 17 MB at most
  const inflater = new Inflate({ raw, windowBits: 15 });
  let size = 0;
  inflater.onData = (piece) => {
    take(piece, size);
    size += piece.length;
  };
  for (const part of parts) {
    for (let at = 0; at < part.length && !inflater.ended && size <= most; at += PUSH_BYTES) {
      inflater.push(part.subarray(at, at + PUSH_BYTES));
    }
  }
  return inflater.ended && !inflater.err && size <= most;
}

export function inflateWhole(packed: Uint8Array, most: number): Bytes | undefined {
  const pieces: Bytes[] = [];
  return inflate([packed], most, (piece) => pieces.push(piece)) ? join(pieces) : undefined;
}
