// The engine on the page's thread, which only decides what the workers do, and at what size.

import wasm from "pixsort.wasm";
import type {
  Engine,
  Picture,
  Preview,
  Recipe,
  Recipes,
  Rendering,
  Size,
  Travel,
  View,
} from "./api.ts";
import { Library } from "./library.ts";
import { Pool } from "./pool.ts";
import { check, commandLine, scaleLengths, stepsOf, textsOf } from "./recipes.ts";
import type { Opened, Plan, Stored } from "./tasks.ts";

// They are for a palette, a clip or no input at all, or would give another result each time.
const UNOFFERED = ["allrgb", "unique", "reindex", "columns", "sheet", "sequence", "time"];

// With these, much of the picture stays whole, and would look jagged if its pixels were picked.
const LOCAL = ["streak", "block", "mask", "fade", "reach", "radius"];

// The first is just enough for the library's pyramid, without which a smaller sort is slower.
const ROUGH_PIXELS = [36_000, 300_000];
const MIDDLE_SIDE = 1024;
const KEPT_COPIES = 12; // of each picture

const longerSide = ({ width, height }: Size): number => Math.max(width, height);

/** A picture's samples, and the smaller copies of them that have been asked for. */
class Copies {
  readonly #made = new Map<string, Promise<Stored>>();
  readonly whole: Stored;

  constructor(whole: Stored) {
    this.whole = whole;
  }

  at(pool: Pool, side: number, filtered: boolean): Promise<Stored> {
    if (side >= longerSide(this.whole.form)) return Promise.resolve(this.whole);
    const key = `${side} ${filtered}`;
    let copy = this.#made.get(key);
    if (!copy) {
      // A small copy comes from a middling one, so that a large picture is read only once for all.
      const from =
        side < MIDDLE_SIDE ? this.at(pool, MIDDLE_SIDE, filtered) : Promise.resolve(this.whole);
      copy = from.then((stored) => pool.run("reduce", [stored, side, filtered]));
      copy.catch(() => this.#made.delete(key));
    }
    this.#made.delete(key);
    this.#made.set(key, copy);
    for (const oldest of [...this.#made.keys()].slice(0, -KEPT_COPIES)) this.#made.delete(oldest);
    return copy;
  }
}

/** Others may want the same copy, so it is finished even if this caller stops waiting. */
function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export async function startEngine(): Promise<Engine> {
  const module = await WebAssembly.compile(wasm);
  const pool = new Pool(module);
  const library = await Library.load(module);
  const table = library.options();
  const options = table.filter(({ name, forPixels }) => forPixels && !UNOFFERED.includes(name));
  const copies = new WeakMap<Picture, Copies>();
  const previews = new Set<Promise<unknown>>();
  let lastInBackground: Promise<unknown> = Promise.resolve();

  function keep({ stored, ...facts }: Opened, name: string): Picture {
    const picture = { name, width: stored.form.width, height: stored.form.height, ...facts };
    copies.set(picture, new Copies(stored));
    return picture;
  }

  function copyOf(picture: Picture, side = Infinity, filtered = true): Promise<Stored> {
    const own = copies.get(picture);
    if (!own) throw new Error("This picture was not opened by the engine.");
    return own.at(pool, Math.max(Math.round(side), 1), filtered);
  }

  function plan(
    picture: Picture,
    recipes: Recipes,
    { side = Infinity, signal }: View,
    filtered?: boolean,
  ): Promise<Plan> {
    const scale = Math.min(side / longerSide(picture), 1);
    const steps = stepsOf(recipes);
    const planStep = async (recipe: Recipe): Promise<Plan["steps"][number]> => {
      const pictures: Record<string, Stored> = {};
      for (const [name, value] of Object.entries(recipe)) {
        // Twice the side leaves enough once it is cropped to the input.
        if (typeof value !== "string")
          pictures[name] = await copyOf(value, scale < 1 ? 2 * side : Infinity);
      }
      const options = textsOf(scaleLengths(table, recipe, scale));
      if (scale < 1 && options.shape) options.fit = "yes"; // copies have other counts of pixels
      return { options, pictures };
    };
    filtered ??= steps.every((recipe) => LOCAL.some((name) => name in recipe));
    const made = Promise.all([copyOf(picture, side, filtered), Promise.all(steps.map(planStep))]);
    return unlessAborted(
      made.then(([input, steps]) => ({ input, steps })),
      signal,
    );
  }

  async function render(picture: Picture, recipes: Recipes, preview: Preview): Promise<Rendering> {
    const { signal, onRough, side = Infinity } = preview;
    if (onRough && stepsOf(recipes).some((recipe) => !recipe.streak)) {
      for (const pixels of ROUGH_PIXELS) {
        const rough = longerSide(picture) * Math.sqrt(pixels / picture.width / picture.height);
        if (1.8 * rough > Math.min(side, longerSide(picture))) break;
        const small = await plan(picture, recipes, { side: rough, signal });
        onRough((await pool.run("render", [small], { signal })).image);
      }
    }
    return pool.run("render", [await plan(picture, recipes, preview)], preview);
  }

  function renderNow(picture: Picture, recipes: Recipes, preview: Preview): Promise<Rendering> {
    const rendering = render(picture, recipes, preview);
    const over: Promise<unknown> = Promise.allSettled([rendering]).then(() =>
      previews.delete(over),
    );
    previews.add(over);
    return rendering;
  }

  function renderLater(picture: Picture, recipes: Recipes, preview: Preview): Promise<Rendering> {
    const rendering = lastInBackground.then(async () => {
      while (previews.size) await Promise.all(previews);
      preview.signal?.throwIfAborted();
      return render(picture, recipes, preview);
    });
    lastInBackground = Promise.allSettled([rendering]);
    return unlessAborted(rendering, preview.signal);
  }

  async function travel(picture: Picture, recipes: Recipes, view: View = {}): Promise<Travel> {
    const planned = await plan(picture, recipes, view);
    const helper = await pool.borrow(view.signal);
    try {
      const size = await helper.run("travel", [planned], view);
      const closed = new AbortController();
      closed.signal.onabort = () => pool.giveBack(helper);
      return {
        ...size,
        frame: (time) => helper.run("frame", [time], { signal: closed.signal }),
        close: () => closed.abort(),
      };
    } catch (error) {
      pool.giveBack(helper);
      throw error;
    }
  }

  return {
    version: library.version,
    options,
    check: (recipe) => check(library, options, recipe),
    commandLine: (picture, recipes, output) => commandLine(library, picture, recipes, output),
    open: async (file, name, work) => keep(await pool.run("open", [file], work), name),
    fromPixels: async (pixels, name) => keep(await pool.run("fromPixels", [pixels]), name),
    toPng: async (picture) => pool.run("toPng", [await copyOf(picture)]),
    show: async (picture, view = {}) =>
      pool.run("show", [await unlessAborted(copyOf(picture, view.side), view.signal)], view),
    render: (picture, recipes, preview = {}) =>
      (preview.background ? renderLater : renderNow)(picture, recipes, preview),
    save: async (picture, recipes, work = {}) =>
      pool.run("save", [await plan(picture, recipes, { signal: work.signal })], work),
    selection: async (picture, recipes, view = {}) =>
      pool.run("selection", [await plan(picture, recipes, view)], view),
    histogram: async (picture, recipes, work = {}) =>
      pool.run(
        "histogram",
        [await plan(picture, recipes, { ...work, side: MIDDLE_SIDE }, false)],
        work,
      ),
    travel,
  };
}
