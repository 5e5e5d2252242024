import { latin1 } from "./png.ts";
import { viewOf } from "./raster.ts";

const ORIENTATION = 274;
const [SHORT, LONG] = [3, 4];

/** From 1 to 8, or 0 if EXIF's first directory does not say. */
export function orientationIn(exif: Uint8Array | undefined): number {
  if (!exif) return 0;
  const tiff = viewOf(exif.subarray(latin1(exif.subarray(0, 6)) === "Exif\0\0" ? 6 : 0));
  const little = tiff.byteLength > 0 && tiff.getUint8(0) === "I".charCodeAt(0);
  const short = (at: number): number => (at + 2 > tiff.byteLength ? 0 : tiff.getUint16(at, little));
  const long = (at: number): number => (at + 4 > tiff.byteLength ? 0 : tiff.getUint32(at, little));
  if (short(2) !== 42) return 0;
  for (let count = short(long(4)), at = long(4) + 2; count > 0; count--, at += 12) {
    const type = short(at + 2);
    const value = type === SHORT ? short(at + 8) : type === LONG ? long(at + 8) : 0;
    if (short(at) === ORIENTATION && value >= 1 && value <= 8) return value;
  }
  return 0;
}
