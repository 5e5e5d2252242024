// Recipes on the page's thread: checking them, scaling them, and writing them as a command.

import type { Option, Picture, Recipe, Recipes, Verdict } from "./api.ts";
import { type Library, Refusal, sentence } from "./library.ts";

export function stepsOf(recipes: Recipes): readonly Recipe[] {
  return Array.isArray(recipes) ? recipes : [recipes as Recipe];
}

/** With each picture's hash in its place. */
export function textsOf(recipe: Recipe): Record<string, string> {
  return Object.fromEntries(
    Object.entries(recipe).map(([name, value]) => [
      name,
      typeof value === "string" ? value : value.hash,
    ]),
  );
}

export function check(library: Library, options: readonly Option[], recipe: Recipe): Verdict {
  let error: string | null = null;
  const attempt = (call: string, ...values: (number | string)[]): void => {
    try {
      library.must(call, ...values);
    } catch (cause) {
      if (!(cause instanceof Refusal)) throw cause;
      error ??= sentence(cause.message);
    }
  };
  library.release();
  const made = library.recipe({});
  for (const option of Object.entries(textsOf(recipe)))
    attempt("pixsort_recipe_set", made, ...option);
  attempt("pixsort_recipe_check", made, 0);
  const names = options.map(({ name }) => name);
  return {
    error,
    allowed: new Set(names.filter((name) => library.call("pixsort_recipe_allows", made, name))),
  };
}

/** For a copy of the picture that is `scale` times as wide. Shares of the side stay as they are. */
export function scaleLengths(options: readonly Option[], recipe: Recipe, scale: number): Recipe {
  const scaled = { ...recipe };
  const shrink = (end: string): string =>
    /^0*[1-9]\d*$/.test(end) ? `${Math.max(Math.round(Number(end) * scale), 1)}` : end;
  for (const { name, type } of options) {
    const value = recipe[name];
    if (typeof value === "string" && (type === "length" || type === "lengths")) {
      scaled[name] = value.split(":").map(shrink).join(":");
    }
  }
  return scaled;
}

/** Double quotes suit Windows too, but only single ones keep every sign from a POSIX shell. */
function quote(word: string): string {
  const shown = word.replace(/\p{Cc}/gu, "\ufffd"); // a terminal would act on a control
  if (/^[\w%+,./:-]+$/.test(shown)) return shown;
  return /["$`\\!%\u201c-\u201e]/.test(shown)
    ? `'${shown.replaceAll("'", "'\\''")}'`
    : `"${shown}"`;
}

/** So that it is taken for neither an option, a pipe nor one of an option's words. */
function quotePath(name: string): string {
  return quote(/^[^-].*\./.test(name) ? name : `./${name}`);
}

export function commandLine(
  library: Library,
  picture: Picture,
  recipes: Recipes,
  output: string,
): string {
  library.release();
  const table = library.options();
  const commands = stepsOf(recipes).map((recipe, i, { length }) => {
    const { options } = library.stepOf(library.recipe(textsOf(recipe)));
    const flags = table.flatMap(({ name, type }) => {
      const [given, value] = [recipe[name], options[name]];
      if (typeof given === "object") return [`--${name}`, quotePath(given.name)];
      return value === undefined
        ? []
        : type === "switch"
          ? [`--${name}`]
          : [`--${name}`, quote(value)];
    });
    const files = [i ? "-" : quotePath(picture.name), i + 1 < length ? "-" : quotePath(output)];
    return ["pixsort", ...files, ...flags].join(" ");
  });
  return commands.join(" | ");
}
