// The colour space that a PNG's chunks state, as an ICC profile, by the command's rules.

import { deflate } from "pako";
import { ascii, be16, be32, inflateWhole, join, latin1 } from "./png.ts";
import { type Bytes, type Metadata, viewOf } from "./raster.ts";

type Vector = readonly [number, number, number];
type Matrix = readonly [Vector, Vector, Vector];

const HEADER_BYTES = 128;
const MAX_PROFILE_BYTES = 1 << 26;

// As in cHRM: x and y of white, red, green and blue, by their numbers in ITU-T H.273.
const UNIT = 100000;
const SRGB = [31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000];
const NTSC = [31270, 32900, 63000, 34000, 31000, 59500, 15500, 7000];
const P3 = [31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000];
const ADOBE_RGB = [31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000];
const GAMUTS: Readonly<Record<number, readonly number[]>> = {
  1: SRGB,
  5: [31270, 32900, 64000, 33000, 29000, 60000, 15000, 6000],
  6: NTSC,
  7: NTSC,
  9: [31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600],
  11: [31400, 35100, 68000, 32000, 26500, 69000, 15000, 6000],
  12: P3,
};

// 0 is sRGB's curve, which stands for video's too.
const GAMMAS: Readonly<Record<number, number>> = {
  1: 0,
  4: 2.2,
  5: 2.8,
  6: 0,
  8: 1,
  13: 0,
  14: 0,
  15: 0,
};
const GAMA_OF_VIDEO = 50994;

const D50: Vector = [0.9642, 1, 0.8249];
const BRADFORD: Matrix = [
  [0.8951, 0.2664, -0.1614],
  [-0.7502, 1.7135, 0.0367],
  [0.0389, -0.0685, 1.0296],
];

const three = <T>(make: (i: 0 | 1 | 2) => T): readonly [T, T, T] => [make(0), make(1), make(2)];
const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const apply = (rows: Matrix, vector: Vector): Vector => three((i) => dot(rows[i], vector));
const cross = ([a, b, c]: Vector, [d, e, f]: Vector): Vector => [
  b * f - c * e,
  c * d - a * f,
  a * e - b * d,
];

/** The weights by which three vectors sum to another: Cramer's rule. */
function weigh([a, b, c]: Matrix, sum: Vector): Vector {
  const minors: Matrix = [cross(b, c), cross(c, a), cross(a, b)];
  return three((i) => dot(minors[i], sum) / dot(minors[0], a));
}

/** XYZ of red, green and blue, adapted to D50. */
function colorants(points: readonly number[]): Matrix {
  const point = (i: number): Vector => {
    const [x = 0, y = 0] = points.slice(2 * i).map((value) => value / UNIT);
    return [x, y, 1 - x - y];
  };
  const white = three((i) => point(0)[i] / point(0)[1]);
  const primaries = three((i) => point(i + 1));
  const weights = weigh(primaries, white);
  const [from, to] = [apply(BRADFORD, white), apply(BRADFORD, D50)];
  const columns = three((i) => three((j) => BRADFORD[j][i]));
  return three((i) => {
    const cones = apply(BRADFORD, primaries[i]);
    return weigh(
      columns,
      three((j) => (cones[j] * weights[i] * to[j]) / from[j]),
    );
  });
}

/** A display profile of ICC version 4, with the numbers that Little CMS would give it. */
function build(points: readonly number[], gamma: number, name = "RGB"): Bytes {
  const fixed = (values: readonly number[]): number[] =>
    values.flatMap((v) => be32(Math.round(v * 65536)));
  const typed = (type: string, ...data: number[][]): Bytes => join([ascii(type), be32(0), ...data]);
  const words = (text: string): Bytes =>
    typed(
      "mluc",
      [1, 12, 0x656e5553, 2 * text.length, 28].flatMap(be32),
      [...ascii(text)].flatMap(be16),
      text.length % 2 ? be16(0) : [], // libpng drops a profile that is not in whole words
    );
  const curve = gamma
    ? typed("para", be32(0), fixed([gamma]))
    : typed("para", be32(3 << 16), fixed([2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045]));
  const tags: [string, Bytes][] = [
    ["desc", words(name)],
    ["cprt", words("none")],
    ["wtpt", typed("XYZ ", fixed(D50))],
    ...colorants(points).flatMap((xyz, i): [string, Bytes][] => [
      [`${"rgb"[i]}XYZ`, typed("XYZ ", fixed(xyz))],
      [`${"rgb"[i]}TRC`, curve],
    ]),
  ];
  const header = new Uint8Array(HEADER_BYTES);
  let size = header.length + 4 + 12 * tags.length;
  const entries = tags.map(([tag, data]) => {
    size += data.length;
    return join([ascii(tag), be32(size - data.length), be32(data.length)]);
  });
  header.set(join([be32(size), be32(0), be32(0x04300000), ascii("mntrRGB XYZ ")]));
  header.set(join([be32((2000 << 16) | 1), be32(1 << 16), be32(0), ascii("acsp")]), 24);
  header.set(fixed(D50), 68);
  return join([header, be32(tags.length), ...entries, ...tags.map(([, data]) => data)]);
}

/** The data of an iCCP chunk. */
export const packProfile = (profile: Bytes): Bytes =>
  join([ascii("ICC profile\0\0"), deflate(profile)]);

export const displayP3 = (): Bytes => build(P3, 0, "Display P3");
export const adobeRgb = (): Bytes => build(ADOBE_RGB, 563 / 256, "Compatible with Adobe RGB");

/** Such as "RGB " or "GRAY". Undefined if the profile is cut short. */
export function spaceOf(profile: Bytes): string | undefined {
  const isWhole = profile.length >= HEADER_BYTES && viewOf(profile).getUint32(0) <= profile.length;
  return isWhole ? latin1(profile.subarray(16, 20)) : undefined;
}

/** Undefined for sRGB, and for a profile that is damaged. */
export function profileOf({ chunks, grey }: Metadata): Bytes | undefined {
  const { cICP, iCCP, sRGB, gAMA, cHRM } = chunks;
  const [gamut = 0, curve = 0, matrix, range] = cICP ?? [];
  const [points, gamma] = [GAMUTS[gamut], GAMMAS[curve]];
  if (points && gamma !== undefined && matrix === 0 && range === 1) return build(points, gamma);
  if (iCCP) {
    const profile = inflateWhole(iCCP.subarray(iCCP.indexOf(0) + 2), MAX_PROFILE_BYTES);
    const space = profile && spaceOf(profile);
    return space === "RGB " || (grey && space === "GRAY") ? profile : undefined;
  }
  if (sRGB) return undefined;
  // Many programs write a gamma of 2.2 to mean sRGB.
  const stated = SRGB.map((usual, i) => (cHRM ? viewOf(cHRM).getUint32(4 * i) : usual));
  const inverse = gAMA ? viewOf(gAMA).getUint32(0) : 0;
  const power = inverse && inverse !== GAMA_OF_VIDEO ? UNIT / inverse : 0;
  const differs = SRGB.some((usual, i) => Math.abs((stated[i] ?? 0) - usual) > UNIT / 1000);
  return differs || (power && Math.abs(2.2 / power - 1) > 0.05) ? build(stated, power) : undefined;
}
