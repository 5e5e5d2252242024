// What EXIF says of a picture. Only its first directory and that one's children are read: the
// second describes a thumbnail.

import { latin1 } from "./png.ts";
import { viewOf } from "./raster.ts";

export interface Exif {
  /** From 1 to 8. */
  readonly orientation?: number;
  /** Pixels to a metre, across and down. */
  readonly density?: readonly number[];
  readonly isAdobeRgb?: boolean;
}

const TAG = { orientation: 274, across: 282, down: 283, unit: 296 };
const [EXIF, COLOUR_SPACE, INTEROP, INTEROP_INDEX] = [0x8769, 0xa001, 0xa005, 1];
const [ADOBE_RGB, UNCALIBRATED] = [2, 0xffff];
const SHORT = 3;
const ENTRY_BYTES = 12;

/** From pixels to a unit, as JFIF numbers them: 1 is an inch, and 2 a centimetre. */
export function perMetre(pixels: readonly number[], unit: number): number[] | undefined {
  const density = pixels.map((count) => Math.round(count / ([NaN, 0.0254, 0.01][unit] ?? NaN)));
  return density.every((count) => count >= 1 && count < 2 ** 31) ? density : undefined;
}

export function readExif(exif: Uint8Array | undefined): Exif {
  if (!exif) return {};
  const bytes = exif.subarray(latin1(exif.subarray(0, 6)) === "Exif\0\0" ? 6 : 0);
  const [view, end] = [viewOf(bytes), bytes.length];
  const little = bytes[0] === "I".charCodeAt(0);
  const short = (at: number): number => (at + 2 > end ? 0 : view.getUint16(at, little));
  const long = (at: number): number => (at + 4 > end ? 0 : view.getUint32(at, little));
  if (short(2) !== 42) return {};

  /** Where a tag's value lies, or past the end. `link` is where the directory's offset lies. */
  const find = (tag: number, link = 4): number => {
    const first = long(link) + 2;
    for (let i = 0, count = long(link) && short(long(link)); i < count; i++)
      if (short(first + i * ENTRY_BYTES) === tag) return first + i * ENTRY_BYTES + 8;
    return end;
  };
  const whole = (at: number): number => (short(at - 6) === SHORT ? short(at) : long(at));
  const ratio = (at: number): number => long(at) && long(long(at)) / long(long(at) + 4);

  const orientation = whole(find(TAG.orientation));
  const unit = (whole(find(TAG.unit)) || 2) - 1;
  const space = short(find(COLOUR_SPACE, find(EXIF)));
  const index = find(INTEROP_INDEX, find(INTEROP, find(EXIF)));
  const isR03 = latin1(bytes.subarray(index, index + 3)) === "R03";
  return {
    orientation: orientation >= 1 && orientation <= 8 ? orientation : undefined,
    density: perMetre([ratio(find(TAG.across)), ratio(find(TAG.down))], unit),
    // DCF's form is an uncalibrated space with the index R03. Some cameras write a space of 2.
    isAdobeRgb: space === ADOBE_RGB || (space === UNCALIBRATED && isR03),
  };
}
