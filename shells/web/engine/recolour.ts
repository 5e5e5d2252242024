// Puts a guide or a target in the colour space of the picture that is to match it. It asks of
// Little CMS just what the command does, as one level's difference changes an arrangement.

import { profileOf, spaceOf } from "./profiles.ts";
import { type Bytes, type Image, type Raster, viewOf } from "./raster.ts";

interface Lcms {
  readonly memory: WebAssembly.Memory;
  __wasm_call_ctors(): void;
  emscripten_stack_init(): void;
  malloc(bytes: number): number;
  cmsCreate_sRGBProfile(): number;
  cmsOpenProfileFromMem(at: number, bytes: number): number;
  cmsCreateTransform(
    from: number,
    fromLayout: number,
    to: number,
    toLayout: number,
    intent: number,
    flags: number,
  ): number;
  cmsDoTransform(transform: number, from: number, to: number, count: number): void;
}

interface Space {
  readonly profile: number;
  readonly grey: boolean;
}

// From lcms2.h. A pixel has four samples, whatever its count of colours.
const GREY_LAYOUT = (3 << 16) | (3 << 7) | (1 << 3);
const RGB_LAYOUT = (4 << 16) | (1 << 7) | (3 << 3);
const PERCEPTUAL = 0;
const NO_OPTIMIZE = 0x100;
const GRID_OF_255 = 255 << 16;

const CHUNK = 1 << 12; // pixels
const PAGE_BYTES = 1 << 16;

let compiled: Promise<WebAssembly.Module> | undefined;

/** An instance for one use, so that nothing has to be freed. */
async function loadLcms(): Promise<Lcms> {
  compiled ??= import("lcms-wasm/dist/lcms.wasm").then((file) => WebAssembly.compile(file.default));
  const module = await compiled;
  const env: WebAssembly.ModuleImports = {};
  for (const { name } of WebAssembly.Module.imports(module)) env[name] = () => 0;
  env.emscripten_memcpy_js = (to: number, from: number, count: number) =>
    new Uint8Array(lcms.memory.buffer).copyWithin(to, from, from + count);
  env.emscripten_resize_heap = (bytes: number) =>
    lcms.memory.grow(Math.ceil((bytes - lcms.memory.buffer.byteLength) / PAGE_BYTES));
  const instance = await WebAssembly.instantiate(module, { env, wasi_snapshot_preview1: env });
  const lcms = instance.exports as unknown as Lcms;
  lcms.emscripten_stack_init();
  lcms.__wasm_call_ctors();
  return lcms;
}

/** Turns up to CHUNK pixels of 16-bit RGBA, in place. */
type Mapping = (colours: Uint16Array) => void;

function mappingBetween(
  lcms: Lcms,
  from: Space,
  to: Space,
  takesBytes: boolean,
  flags: number,
): Mapping | undefined {
  const layout = ({ grey }: Space, bytes: number): number =>
    (grey ? GREY_LAYOUT : RGB_LAYOUT) | bytes;
  const transform = lcms.cmsCreateTransform(
    from.profile,
    layout(from, takesBytes ? 1 : 2),
    to.profile,
    layout(to, 2),
    PERCEPTUAL,
    flags,
  );
  if (!transform) return undefined;
  const [bytes, words] = [lcms.malloc(4 * CHUNK), lcms.malloc(8 * CHUNK)];
  return (colours) => {
    const heap = new Uint16Array(lcms.memory.buffer, words, colours.length);
    heap.set(colours);
    if (takesBytes) new Uint8Array(heap.buffer).set(colours, bytes); // both halves are equal
    lcms.cmsDoTransform(transform, takesBytes ? bytes : words, words, colours.length / 4);
    colours.set(heap);
    for (let i = 0; to.grey && i < colours.length; i += 4) colours.fill(heap[i] ?? 0, i, i + 3);
  };
}

/** Undefined if the profile is within two levels of sRGB, or is unusable. */
function openOther(lcms: Lcms, bytes: Bytes | undefined, srgb: Space): Space | undefined {
  if (!bytes) return undefined;
  const at = lcms.malloc(bytes.length);
  new Uint8Array(lcms.memory.buffer).set(bytes, at);
  const profile = lcms.cmsOpenProfileFromMem(at, bytes.length);
  const space = { profile, grey: spaceOf(bytes) === "GRAY" };
  const levels = [0, 16, 64, 160, 255].map((level) => 257 * level);
  const probes = levels.flatMap((b) =>
    levels.flatMap((g) => levels.flatMap((r) => (space.grey ? [r, r, r, 0] : [r, g, b, 0]))),
  );
  const seen = Uint16Array.from(probes);
  const mapping = profile ? mappingBetween(lcms, space, srgb, true, NO_OPTIMIZE) : undefined;
  mapping?.(seen);
  const keepsWhite = Math.min(...seen.subarray(-4, -1)) >= 0x3fff;
  return keepsWhite && probes.some((probe, i) => Math.abs((seen[i] ?? 0) - probe) > 2 * 257)
    ? space
    : undefined;
}

/** Fills `colours` with 16-bit RGBA, from the pixel `first` on. */
function readColours(raster: Raster, first: number, colours: Uint16Array): void {
  const { channels, depth, palette, clear } = raster;
  const view = viewOf(raster.samples);
  const scale = 0xffff / (2 ** depth - 1);
  const sample = (i: number): number => (depth === 16 ? view.getUint16(2 * i) : view.getUint8(i));
  for (let to = 0, at = first * channels; to < colours.length; to += 4, at += channels) {
    if (palette) {
      for (let c = 0; c < 4; c++) colours[to + c] = 257 * (palette[4 * sample(at) + c] ?? 0);
      continue;
    }
    for (let c = 0; c < 3; c++) colours[to + c] = scale * sample(channels < 3 ? at : at + c);
    const isClear = clear?.every((value, c) => value === sample(at + c));
    colours[to + 3] = channels % 2 ? (isClear ? 0 : 0xffff) : scale * sample(at + channels - 1);
  }
}

function convert(raster: Raster, depth: number, mapping: Mapping): Raster {
  const { width, height } = raster;
  const channels = raster.channels % 2 && !raster.palette && !raster.clear ? 3 : 4;
  const samples = new Uint8Array((width * height * channels * depth) / 8);
  for (let first = 0, to = 0; first < width * height; first += CHUNK) {
    const colours = new Uint16Array(4 * Math.min(width * height - first, CHUNK));
    readColours(raster, first, colours);
    mapping(colours);
    for (let i = 0; i < colours.length; i++) {
      const value = colours[i] as number;
      if (i % 4 >= channels) continue;
      samples[to++] = depth === 16 ? value >> 8 : Math.round(value / 257);
      if (depth === 16) samples[to++] = value;
    }
  }
  return { width, height, channels, depth, samples };
}

/** Some programs put the time in each copy of a profile, and so change its checksum too. */
function sameProfile(a: Bytes | undefined, b: Bytes | undefined): boolean {
  const isStamp = (i: number): boolean => (i >= 24 && i < 36) || (i >= 84 && i < 100);
  return a?.length === b?.length && (a?.every((byte, i) => byte === b?.[i] || isStamp(i)) ?? true);
}

export async function recolourLike({ raster, metadata }: Image, model: Image): Promise<Raster> {
  const [own, wanted] = [profileOf(metadata), profileOf(model.metadata)];
  if (sameProfile(own, wanted)) return raster;
  const lcms = await loadLcms();
  const srgb = { profile: lcms.cmsCreate_sRGBProfile(), grey: false };
  const [from, to] = [openOther(lcms, own, srgb), openOther(lcms, wanted, srgb)];
  const wide = raster.depth === 16;
  const route = (a: Space, b: Space): Mapping | undefined =>
    mappingBetween(lcms, a, b, !a.grey && !wide, wide ? NO_OPTIMIZE : a.grey ? GRID_OF_255 : 0);
  const mapping = (to && route(from ?? srgb, to)) ?? (from && route(from, srgb));
  return mapping ? convert(raster, model.raster.depth === 16 ? 16 : 8, mapping) : raster;
}
