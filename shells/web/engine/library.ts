// libpixsort in WebAssembly: pixsort.h, and glue.c beside it. All that an instance allocates lasts
// until `release`, and it does one thing at a time.

import { OPTION_TYPES, type Option, type Size, type Step } from "./api.ts";
import { type Bytes, pixelBytes, type Raster } from "./raster.ts";

export type Pointer = number;

/** Takes the share that is done. The run waits for it, and ends if it gives false. */
export type Observer = (share: number) => Promise<boolean>;

export interface Facts extends Size {
  readonly columns: number;
  readonly rows: number;
  readonly warning: string | null;
}

/** The library's refusal, after which the instance is as good as before. */
export class Refusal extends Error {}

/** The library's messages are clauses. */
export function sentence(message: string): string {
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}${message.endsWith(".") ? "" : "."}`;
}

// From pixsort.h.
const RECIPE_BYTES = 4096;
const NAME_BYTES = 22;
const HISTOGRAM_STEPS = 256;
const [DRAW_UNSCALED, DRAW_IN_PLACE] = [1, 2];

const PAUSED_BYTES = 1 << 14; // for the locals of the calls that lead to the observer
const ENOSYS = 52;

export class Library {
  #exports: WebAssembly.Exports = {};
  #owned: [free: string, pointer: Pointer][] = [];
  #context: Pointer = 0;
  #take: (fields: number[]) => void = () => {};
  #observe: (share: number) => number = () => 1;

  static async load(module: WebAssembly.Module): Promise<Library> {
    const library = new Library();
    const system: WebAssembly.ModuleImports = {};
    for (const { name } of WebAssembly.Module.imports(module)) system[name] = () => ENOSYS;
    system.clock_time_get = (_clock: number, _precision: bigint, to: Pointer) => {
      library.#view.setBigUint64(to >>> 0, BigInt(Math.round(performance.now() * 1e6)), true);
      return 0;
    };
    const env = {
      page_give: (at: Pointer, count: number) =>
        library.#take([...new Float64Array(library.#view.buffer, at >>> 0, count)]),
      page_observe: (passes: number, total: number) => library.#observe(passes / total),
    };
    const instance = await WebAssembly.instantiate(module, {
      env,
      wasi_snapshot_preview1: system,
    });
    library.#exports = instance.exports;
    library.call("_initialize");
    return library;
  }

  // Memory and calls

  /** A view lasts only until the next call, which may grow the memory. */
  get #view(): DataView<ArrayBuffer> {
    return new DataView((this.#exports.memory as WebAssembly.Memory).buffer);
  }

  /** It never shrinks. */
  get memoryBytes(): number {
    return this.#view.byteLength;
  }

  bytes(at: Pointer, count?: number): Bytes {
    return new Uint8Array(this.#view.buffer, at, count);
  }

  call(name: string, ...values: (number | string)[]): number {
    const numbers = values.map((value) =>
      typeof value === "string" ? this.put(new TextEncoder().encode(`${value}\0`)) : value,
    );
    return (this.#exports[name] as (...numbers: number[]) => number)(...numbers) >>> 0;
  }

  /** For a call that ends with an error and gives a status. */
  must(name: string, ...values: (number | string)[]): void {
    this.#check(this.call(name, ...values, this.call("web_error")));
  }

  #check(status: number): void {
    if (!status) return;
    const [isMemory, message = 0] = this.#fields("web_give_error");
    throw new (isMemory ? RangeError : Refusal)(this.text(message) ?? "");
  }

  #own(pointer: Pointer, free = "free"): Pointer {
    if (!pointer) throw new RangeError("out of memory");
    this.#owned.push([free, pointer]);
    return pointer;
  }

  /** For a call that then takes the place for what it makes. */
  #make(name: string, free: string, ...values: (number | string)[]): Pointer {
    const place = this.allocate(4);
    this.must(name, ...values, place);
    return this.#own(this.#view.getUint32(place, true), free);
  }

  allocate(bytes: number): Pointer {
    return this.#own(bytes < 2 ** 32 ? this.call("malloc", bytes) : 0);
  }

  put(data: ArrayBufferView | undefined): Pointer {
    if (!data) return 0;
    const at = this.allocate(data.byteLength);
    this.bytes(at).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    return at;
  }

  text(at: Pointer): string | null {
    const rest = this.bytes(at);
    return at ? new TextDecoder().decode(rest.slice(0, rest.indexOf(0))) : null;
  }

  release(): void {
    for (const [free, pointer] of this.#owned.splice(0).reverse()) this.call(free, pointer);
  }

  /** What `read` makes of each struct that the call gives. */
  #given<T>(read: (fields: number[]) => T, name: string, ...values: number[]): T[] {
    const results: T[] = [];
    this.#take = (fields) => results.push(read(fields));
    this.call(name, ...values);
    return results;
  }

  #fields(name: string, ...values: number[]): number[] {
    return this.#given((fields) => fields, name, ...values).flat();
  }

  // Arrays

  picture({ samples, width, height, channels, depth, palette, clear }: Raster): Pointer {
    const colours = [
      this.put(palette),
      (palette?.length ?? 0) / 4,
      this.put(clear && Uint16Array.from(clear)),
    ];
    return this.#own(
      this.call("web_picture", this.put(samples), width, height, channels, depth, ...colours),
    );
  }

  table(values: Float32Array, channels: number): Pointer {
    return this.#own(this.call("web_table", this.put(values), values.length / channels, channels));
  }

  #raster = (fields: number[]): Raster => {
    const [at = 0, width = 0, height = 0, channels = 0, depth = 0, palette, entries = 0, clear] =
      fields;
    const step = depth === 32 ? 4 : pixelBytes({ channels, depth });
    return {
      ...{ width, height, channels, depth },
      samples: this.bytes(at, width * height * step).slice(),
      palette: palette ? this.bytes(palette, 4 * entries).slice() : undefined,
      clear: clear ? [...new Uint16Array(this.#view.buffer, clear, channels)] : undefined,
    };
  };

  /** A copy. */
  raster(array: Pointer): Raster {
    return this.#raster(this.#fields("web_give_array", array));
  }

  hash(array: Pointer): string {
    const name = this.allocate(NAME_BYTES);
    this.must("pixsort_array_name", array, name);
    return this.text(name) ?? "";
  }

  /** Filters it down to RGB or RGBA, with a longer side of `side`. */
  shrink(array: Pointer, side: number): Raster {
    const recipe = this.recipe({ cell: `${side}`, framing: "pad" });
    return this.raster(this.#make("pixsort_shrink", "pixsort_array_free", recipe, array));
  }

  // Options

  get version(): string {
    return this.text(this.call("pixsort_version")) ?? "";
  }

  /** Those that a recipe saves, and whether each applies to the pixels of a picture. */
  options(): (Option & { readonly forPixels: boolean })[] {
    return this.#given((fields) => {
      const [name, help, group, , words, placeholder = null, defaultValue = null] = fields
        .slice(0, 7)
        .map((at) => this.text(at));
      const [, , , type = 0, , , , least = 0, most = 0, forPixels] = fields;
      return {
        ...{ name: name ?? "", help: help ?? "", group: group ?? "", placeholder, defaultValue },
        ...{ type: OPTION_TYPES[type] ?? "text", words: words?.split("|") ?? [], least, most },
        forPixels: forPixels !== 0,
      };
    }, "web_give_options");
  }

  recipe(options: Readonly<Record<string, string>>): Pointer {
    const recipe = this.#make("pixsort_recipe_create", "pixsort_recipe_free", 0);
    for (const [name, value] of Object.entries(options)) {
      this.must("pixsort_recipe_set", recipe, name, value);
    }
    return recipe;
  }

  /** Those that are set, in the table's order and their plainest spelling. */
  stepOf(recipe: Pointer): Step {
    const step = { options: {} as Record<string, string>, pictures: {} as Record<string, string> };
    for (const { name } of this.options()) {
      const value = this.text(this.call("pixsort_recipe_get", recipe, name));
      const isPicture = this.call("pixsort_recipe_names_array", recipe, name);
      if (value !== null) (isPicture ? step.pictures : step.options)[name] = value;
    }
    return step;
  }

  readHistory(text: string): Step[] {
    const history = this.#make("pixsort_history_read", "pixsort_history_free", text);
    return this.#fields("web_give_steps", history).map((recipe) => this.stepOf(recipe));
  }

  addToHistory(earlier: string | undefined, recipe: Pointer): string {
    const text = this.allocate(RECIPE_BYTES);
    this.call("pixsort_history_add", earlier ?? 0, recipe, text);
    return this.text(text) ?? "";
  }

  // Jobs

  job(recipe: Pointer, inputs: readonly Pointer[]): Pointer {
    const list = this.put(Uint32Array.of(...inputs, 0));
    return this.#make("pixsort_job_make", "pixsort_job_free", recipe, list, inputs.length);
  }

  facts(job: Pointer): Facts {
    const [width = 0, height = 0, columns = 0, rows = 0, warning = 0] = this.#fields(
      "web_give_facts",
      job,
    );
    return { width, height, columns, rows, warning: this.text(warning) };
  }

  /** A byte a cell. */
  movable(job: Pointer): Bytes {
    const { columns, rows } = this.facts(job);
    const marks = this.allocate(columns * rows);
    this.must("pixsort_job_find_movable", job, marks);
    return this.bytes(marks, columns * rows).slice();
  }

  histogram(job: Pointer): Uint32Array {
    const counts = this.allocate(4 * HISTOGRAM_STEPS);
    this.must("pixsort_job_histogram", job, counts);
    return new Uint32Array(this.#view.buffer, counts, HISTOGRAM_STEPS).slice();
  }

  /** The arguments of a run: the job, a context, and room for the origins. */
  #prepare(job: Pointer): [Pointer, Pointer, Pointer] {
    if (!this.#context) {
      this.#context = this.#make("pixsort_open", "pixsort_close", 0);
      this.#owned.pop(); // it is kept for good
    }
    const { columns, rows } = this.facts(job);
    return [job, this.#context, this.allocate(4 * columns * rows)];
  }

  /** Gives the origins. To wait for the observer, Asyncify unwinds the run and later rewinds it. */
  async run(job: Pointer, observer: Observer): Promise<Pointer> {
    const run = this.#prepare(job);
    const paused = this.allocate(PAUSED_BYTES);
    this.#view.setUint32(paused, paused + 8, true);
    this.#view.setUint32(paused + 4, paused + PAUSED_BYTES, true);
    let done = 0;
    let goesOn = true;
    this.#observe = (share) => {
      done = share;
      if (this.call("asyncify_get_state")) this.call("asyncify_stop_rewind");
      else this.call("asyncify_start_unwind", paused);
      return Number(goesOn);
    };
    let status = this.call("web_run", ...run);
    while (this.call("asyncify_get_state")) {
      this.call("asyncify_stop_unwind");
      goesOn = await observer(done);
      this.call("asyncify_start_rewind", paused);
      status = this.call("web_run", ...run);
    }
    this.#check(status);
    this.call("pixsort_job_trim", job);
    return run[2];
  }

  /** Runs the job, and gives the frames that its recipe asks for. */
  film(job: Pointer): { origins: Pointer; frames: Raster[] } {
    const run = this.#prepare(job);
    const frames: Raster[] = [];
    this.#take = (fields) => frames.push(this.#raster(fields));
    this.#check(this.call("web_film", ...run));
    return { origins: run[2], frames };
  }

  /** Why the last run changed nothing, if it did not. */
  explain(job: Pointer, origins: Pointer): string | null {
    return this.text(this.call("web_explain", job, origins));
  }

  /** It uses up `origins`. */
  draw(job: Pointer, origins: Pointer, scaled = true): Pointer {
    const flags = DRAW_IN_PLACE | (scaled ? 0 : DRAW_UNSCALED);
    return this.#make("pixsort_job_draw_as", "pixsort_array_free", job, origins, flags);
  }

  /** Gives the frame at any time from 0 to 1. */
  travel(job: Pointer, origins: Pointer): (time: number) => Raster {
    const travel = this.#make("pixsort_travel_create", "pixsort_travel_free", job, origins);
    const place = this.allocate(4);
    return (time) => {
      this.must("pixsort_travel_draw", travel, time, place);
      return this.raster(this.#view.getUint32(place, true));
    };
  }
}
