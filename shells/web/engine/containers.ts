// What a JPEG, a WebP, a GIF or an AVIF says beside its samples. Browsers differ in which profiles
// and orientations they apply, so these are read here, and hidden from them in place.

import { type Exif, perMetre, readExif } from "./exif.ts";
import { ascii, join, latin1 } from "./png.ts";
import { adobeRgb } from "./profiles.ts";
import { type Bytes, checkSize, viewOf } from "./raster.ts";

export interface Container extends Omit<Exif, "isAdobeRgb"> {
  readonly profile?: Bytes;
  readonly grey?: boolean;
  readonly animated?: boolean;
  /** The browser is left to convert its colours, which sRGB may not hold. */
  readonly mayBeWide?: boolean;
}

const has = (bytes: Bytes, at: number, text: string): boolean =>
  latin1(bytes.subarray(at, at + text.length)) === text;

/** Each from its marker on, up to the first scan. Bytes between them are passed over. */
function* segmentsOf(jpeg: Bytes): Generator<Bytes> {
  const [LEAST_MARKER, START_OF_SCAN] = [0xc0, 0xda];
  for (let at = jpeg.indexOf(0xff, 2); at > 0 && at + 4 <= jpeg.length; ) {
    const marker = jpeg[at + 1] ?? 0;
    if (marker === START_OF_SCAN) return;
    const size = marker < LEAST_MARKER || marker === 0xff ? 1 : 2 + viewOf(jpeg).getUint16(at + 2);
    if (size > 1) yield jpeg.subarray(at, at + size);
    at = jpeg.indexOf(0xff, at + size);
  }
}

function takeJpeg(file: Bytes): Container {
  const [APP0, APP1, APP2, COMMENT] = [0xe0, 0xe1, 0xe2, 0xfe];
  const FRAMES = [0xc0, 0xc1, 0xc2, 0xc3, 0xc9, 0xca, 0xcb];
  const pieces: Bytes[] = [];
  let exif: Exif | undefined;
  let density: number[] | undefined;
  let components = 0;
  for (const segment of segmentsOf(file)) {
    const [marker, view] = [segment[1] ?? 0, viewOf(segment)];
    if (FRAMES.includes(marker) && segment.length >= 10) {
      checkSize({ width: view.getUint16(7), height: view.getUint16(5) });
      components = view.getUint8(9);
    } else if (marker === APP0 && has(segment, 4, "JFIF\0") && segment.length >= 16) {
      density = perMetre([view.getUint16(12), view.getUint16(14)], view.getUint8(11));
    } else if (marker === APP1 && has(segment, 4, "Exif\0")) {
      exif ??= readExif(segment.subarray(10));
      segment[1] = COMMENT;
    } else if (marker === APP2 && has(segment, 4, "ICC_PROFILE\0")) pieces.push(segment);
  }
  const facts = { orientation: exif?.orientation, density: density ?? exif?.density };
  if (components === 4) return facts; // the browser needs the profile of inks
  for (const piece of pieces) piece[1] = COMMENT;
  pieces.sort((a, b) => (a[16] ?? 0) - (b[16] ?? 0));
  const grey = components === 1;
  const stated = exif?.isAdobeRgb && !grey ? adobeRgb() : undefined;
  const profile = pieces.length ? join(pieces.map((piece) => piece.subarray(18))) : stated;
  return { ...facts, grey, profile };
}

function takeWebp(file: Bytes): Container {
  const [HAS_PROFILE, HAS_EXIF] = [0x20, 0x08];
  let profile: Bytes | undefined;
  let exif: Exif | undefined;
  let frames = 0;
  for (let at = 12; at + 8 <= file.length; ) {
    const type = latin1(file.subarray(at, at + 4));
    const size = viewOf(file).getUint32(at + 4, true);
    const data = file.subarray(at + 8, at + 8 + size);
    if (type === "VP8X") data[0] = (data[0] ?? 0) & ~(HAS_PROFILE | HAS_EXIF);
    if (type === "ANMF") frames++;
    if (type === "ICCP") profile ??= data;
    if (type === "EXIF") exif ??= readExif(data);
    if (type === "ICCP" || type === "EXIF") file.set(ascii("JUNK"), at);
    at += 8 + size + (size % 2);
  }
  return { ...exif, profile, animated: frames > 1 };
}

function takeGif(file: Bytes): Container {
  const [EXTENSION, FRAME] = [0x21, 0x2c];
  const paletteBytes = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let frames = 0;
  for (let at = 13 + paletteBytes(file[10]); file[at] === EXTENSION || file[at] === FRAME; at++) {
    if (file[at] === FRAME && ++frames > 1) break;
    at += file[at] === FRAME ? 11 + paletteBytes(file[at + 9]) : 2;
    while (file[at]) at += 1 + (file[at] ?? 0);
  }
  return { animated: frames > 1 };
}

/** It alters `file`, which is then for the browser's decoder. */
export function takeContainer(file: Bytes): Container {
  if (has(file, 0, "\xff\xd8")) return takeJpeg(file);
  if (has(file, 0, "RIFF") && has(file, 8, "WEBP")) return takeWebp(file);
  if (has(file, 0, "GIF8")) return takeGif(file);
  return { animated: has(file, 4, "ftypavis"), mayBeWide: true };
}
