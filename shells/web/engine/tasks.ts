// What a worker can be asked to do.

import type { Rendering, Size, Step } from "./api.ts";
import { decode } from "./decode.ts";
import { type Library, type Pointer, Refusal, sentence } from "./library.ts";
import type { Decoded } from "./png-read.ts";
import { pngBlob, writePng } from "./png-write.ts";
import { profileOf } from "./profiles.ts";
import {
  fromImageData,
  type Image,
  isGrey,
  type Metadata,
  pickChannels,
  type Raster,
  sample,
} from "./raster.ts";
import { recolourLike } from "./recolour.ts";

/** An image whose samples pass from worker to worker with no copy on the page's thread. */
export interface Stored {
  readonly form: Omit<Raster, "samples">;
  readonly samples: Blob;
  readonly metadata: Metadata;
}

export interface Opened {
  readonly stored: Stored;
  readonly hash: string;
  readonly steps: Step[];
  readonly warning: string | null;
}

export interface Plan {
  readonly input: Stored;
  /** Each of a step's pictures is named by its hash among the options. */
  readonly steps: readonly {
    readonly options: Readonly<Record<string, string>>;
    readonly pictures: Readonly<Record<string, Stored>>;
  }[];
}

interface Begun {
  readonly job: Pointer;
  /** With the recipe of all the steps. */
  readonly metadata: Metadata;
  run(): Promise<Pointer>;
}

const WRITING_SHARE = { streaks: 0.8, sort: 0.1 }; // of a save's time, roughly

function store({ raster: { samples, ...form }, metadata }: Image): Stored {
  return { form, samples: new Blob([samples]), metadata };
}

async function load({ form, samples, metadata }: Stored): Promise<Image> {
  return { raster: { ...form, samples: new Uint8Array(await samples.arrayBuffer()) }, metadata };
}

/** The browser manages the colours of a PNG, but plain sRGB is quicker without one. */
function display(image: Image): Promise<ImageBitmap> {
  const { width, height, channels, depth, samples, clear } = image.raster;
  if (depth !== 8 || channels < 3 || clear || profileOf(image.metadata)) {
    return createImageBitmap(pngBlob(writePng(image, false)));
  }
  const pixels = new ImageData(width, height);
  if (channels === 4) pixels.data.set(samples);
  else {
    const words = new Uint32Array(pixels.data.buffer);
    const view = new DataView(samples.buffer, samples.byteOffset);
    pixels.data.set([...samples.subarray(0, 3), 255]);
    for (let i = 1; i < words.length; i++)
      words[i] = (view.getUint32(3 * i - 1, true) >>> 8) | 0xff000000;
  }
  return createImageBitmap(pixels);
}

export class Tasks {
  readonly #library: Library;
  readonly #goesOn: () => Promise<boolean>;
  readonly #tell: (share: number) => void;
  #frame: ((time: number) => Image) | undefined;

  /** `goesOn` waits for any news, and `tell` takes the share that is done. */
  constructor(library: Library, goesOn: () => Promise<boolean>, tell: (share: number) => void) {
    this.#library = library;
    this.#tell = tell;
    this.#goesOn = goesOn;
  }

  #describe(decoded: Decoded): Opened {
    const hash = this.#library.hash(this.#library.picture(decoded.raster));
    const opened = { stored: store(decoded), hash, steps: [], warning: decoded.warning ?? null };
    const { recipe } = decoded.metadata;
    try {
      return recipe ? { ...opened, steps: this.#library.readHistory(recipe) } : opened;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ...opened, warning: `Its recipe cannot be used: ${error.message}.` };
    }
  }

  #run(job: Pointer, first: number, share: number): Promise<Pointer> {
    return this.#library.run(job, (done) => {
      this.#tell(first + done * share);
      return this.#goesOn();
    });
  }

  /** Runs all but the last step, and makes that one's job. All of them are `whole` of the work. */
  async #begin({ input, steps }: Plan, whole = 1): Promise<Begun> {
    const library = this.#library;
    const share = whole / steps.length;
    let { raster, metadata } = await load(input);
    for (let i = 0; ; i++) {
      const { options = {}, pictures = {} } = steps[i] ?? {};
      const recipe = library.recipe(options);
      metadata = { ...metadata, recipe: library.addToHistory(metadata.recipe, recipe) };
      for (const [name, stored] of Object.entries(pictures)) {
        const picture = await load(stored);
        const isMatched = name === "guide" || name === "target";
        const given = isMatched
          ? await recolourLike(picture, { raster, metadata })
          : picture.raster;
        library.must("pixsort_recipe_set_array", recipe, name, library.picture(given));
      }
      const job = library.job(recipe, [library.picture(raster)]);
      const run = (): Promise<Pointer> => this.#run(job, i * share, share);
      if (i + 1 >= steps.length) return { job, metadata, run };
      raster = library.raster(library.draw(job, await run()));
      library.release();
    }
  }

  async open(file: Blob): Promise<Opened> {
    return this.#describe(await decode(file));
  }

  async fromPixels(pixels: ImageData): Promise<Opened> {
    return this.#describe({ raster: fromImageData(pixels), metadata: { chunks: {} } });
  }

  async toPng(stored: Stored): Promise<Blob> {
    return pngBlob(writePng(await load(stored)));
  }

  /** To a longer side of `side`, by filtering or else by picking pixels. */
  async reduce(stored: Stored, side: number, filtered: boolean): Promise<Stored> {
    const { raster, metadata } = await load(stored);
    if (!filtered) return store({ raster: sample(raster, side), metadata });
    const small = this.#library.shrink(this.#library.picture(raster), side);
    const greys = small.channels === 4 ? [0, 3] : [0];
    return store({ raster: isGrey(raster) ? pickChannels(small, greys) : small, metadata });
  }

  async show(stored: Stored): Promise<ImageBitmap> {
    return display(await load(stored));
  }

  async render(plan: Plan): Promise<Rendering> {
    const library = this.#library;
    const { job, metadata, run } = await this.#begin(plan);
    const origins = await run();
    const notice = library.explain(job, origins) ?? library.facts(job).warning;
    const raster = library.raster(library.draw(job, origins, false));
    return { image: await display({ raster, metadata }), notice: notice && sentence(notice) };
  }

  async save(plan: Plan): Promise<Blob> {
    const writing =
      WRITING_SHARE[plan.steps.every((step) => step.options.streak) ? "streaks" : "sort"];
    const { job, metadata, run } = await this.#begin(plan, 1 - writing);
    const raster = this.#library.raster(this.#library.draw(job, await run()));
    return pngBlob(
      writePng({ raster, metadata }, true, (done) => this.#tell(1 - writing + done * writing)),
    );
  }

  async selection(plan: Plan): Promise<ImageBitmap> {
    const { job } = await this.#begin(plan);
    const { width, height, columns, rows } = this.#library.facts(job);
    const marks = this.#library.movable(job);
    const pixels = new ImageData(columns, rows);
    const words = new Int32Array(pixels.data.buffer);
    for (let i = 0; i < words.length; i++) words[i] = marks[i] ? -1 : 0;
    return createImageBitmap(pixels, {
      resizeWidth: width,
      resizeHeight: height,
      resizeQuality: "pixelated",
    });
  }

  async histogram(plan: Plan): Promise<Uint32Array> {
    return this.#library.histogram((await this.#begin(plan)).job);
  }

  /** The worker must then be held for `frame`. */
  async travel(plan: Plan): Promise<Size> {
    const { job, metadata, run } = await this.#begin(plan);
    const draw = this.#library.travel(job, await run());
    this.#frame = (time) => ({ raster: draw(time), metadata });
    const { width, height } = draw(0);
    return { width, height };
  }

  async frame(time: number): Promise<ImageBitmap> {
    if (!this.#frame) throw new Error("There is no travel to draw.");
    return display(this.#frame(time));
  }
}
