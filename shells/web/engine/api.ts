// All that the page knows of the engine. `startEngine` in engine.ts makes one.
//
// A promise that fails does so with an Error whose message is a sentence for the user, or with
// its signal's reason. Nothing is lost by a failure: pictures are immutable, and stay usable.

/** pixsort_type in pixsort.h says how each is spelt. A switch is "yes" or "no". */
export const OPTION_TYPES = [
  "switch",
  "word",
  "integer",
  "size",
  "length",
  "lengths",
  "decimal",
  "positive",
  "interval",
  "point",
  "degrees",
  "direction",
  "text",
  "array",
] as const;

/** A row of the library's table. Only those that a page can use on one picture are listed. */
export interface Option {
  readonly name: string;
  readonly help: string;
  readonly group: string;
  readonly type: (typeof OPTION_TYPES)[number];
  /** What it takes besides its type's values. */
  readonly words: readonly string[];
  readonly placeholder: string | null;
  readonly defaultValue: string | null;
  readonly least: number;
  readonly most: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Upright, with its exact samples. It needs no closing. */
export interface Picture extends Size {
  /** Of its file. It is a stranger's text. */
  readonly name: string;
  /** "FILE:" and a hash of its colours, as a recipe names it. */
  readonly hash: string;
  /** If pixsort made it: the steps that did, each from the result of the one before. */
  readonly steps: readonly Step[];
  /** About the file, such as a recipe that could not be read. */
  readonly warning: string | null;
}

export interface Step {
  readonly options: Readonly<Record<string, string>>;
  /** The pictures that it was given, by option: each is a `hash`, or "FILE" if that is unknown. */
  readonly pictures: Readonly<Record<string, string>>;
}

/**
 * Values by option, as the command spells them: { streak: "30", "max-length": "5%", mask }.
 * Lengths are in pixels of the full picture, whatever size is rendered.
 */
export type Recipe = Readonly<Record<string, string | Picture>>;

/** Several recipes are steps, each from the result of the one before. */
export type Recipes = Recipe | readonly Recipe[];

export interface Verdict {
  /** The library's reason for refusing the recipe, or null. */
  readonly error: string | null;
  /** The options that have a meaning beside those that are set. */
  readonly allowed: ReadonlySet<string>;
}

export interface Work {
  /** Ends the work at once. */
  readonly signal?: AbortSignal;
  /** From 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

export interface View extends Work {
  /** The longer side, at most. With none, or the picture's own, it is the exact result. */
  readonly side?: number;
}

export interface Preview extends View {
  /** For thumbnails and seeds: done in the order asked, and only while nothing else is. */
  readonly background?: boolean;
  /** Takes quick, smaller results while the real one is made. The page closes each. */
  readonly onRough?: (image: ImageBitmap) => void;
}

export interface Rendering {
  readonly image: ImageBitmap;
  /** The library's remark, such as why nothing moved. */
  readonly notice: string | null;
}

export interface Travel extends Size {
  /** From 0, the input, to 1, the result. Await one before asking for the next. */
  frame(time: number): Promise<ImageBitmap>;
  close(): void;
}

export interface Engine {
  readonly version: string;
  readonly options: readonly Option[];

  /** These two are immediate. */
  check(recipe: Recipe): Verdict;
  /** For a POSIX shell. Each picture goes by its `name`. */
  commandLine(picture: Picture, recipes: Recipes, output: string): string;

  /** For the input and for an option's picture alike. */
  open(file: Blob, name: string, work?: Work): Promise<Picture>;
  /** A painted picture, of any size. Masks and fades are read as the command reads them. */
  fromPixels(pixels: ImageData, name: string): Promise<Picture>;
  /** The picture itself as a PNG, such as a painted mask for the command line. */
  toPng(picture: Picture): Promise<Blob>;

  /** The picture as it is. */
  show(picture: Picture, view?: View): Promise<ImageBitmap>;
  /** Abort the last preview before asking for the next. */
  render(picture: Picture, recipes: Recipes, preview?: Preview): Promise<Rendering>;
  /** The full-size result, with its recipe. Previews go on meanwhile. */
  save(picture: Picture, recipes: Recipes, work?: Work): Promise<Blob>;

  // These three are about the last step.

  /** Opaque white where pixels are free to move, by the threshold, mask and fade; else clear. */
  selection(picture: Picture, recipes: Recipes, view?: View): Promise<ImageBitmap>;
  /** 256 counts, from 0 to 1, of what a streak's threshold tests. */
  histogram(picture: Picture, recipes: Recipes, work?: Work): Promise<Uint32Array>;
  /** Sorts, and then draws the pixels on their way. */
  travel(picture: Picture, recipes: Recipes, view?: View): Promise<Travel>;
}
