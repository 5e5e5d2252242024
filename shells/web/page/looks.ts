// A look is a few preset values, and the names of the controls that matter most to it.

import type { Recipe } from "../engine/api.ts";
import { sampleFade, sampleTarget } from "./samples.ts";

export interface Look {
  readonly name: string;
  /** Lengths are shares and thresholds are percentiles, to suit any picture. */
  readonly preset: Recipe;
  readonly controls: readonly string[];
}

export const LOOKS = {
  field: {
    name: "Smooth field",
    preset: { layout: "random", strength: "25", finish: "clean", seed: "1" },
    controls: ["seed", "layout", "strength", "finish"],
  },
  bands: {
    name: "Bands",
    preset: { layout: "bands:90", reverse: "yes", finish: "clean" },
    controls: ["layout", "strength", "reverse", "seed"],
  },
  melt: {
    name: "Melt",
    preset: { radius: "2.5%:1" },
    controls: ["radius", "reach", "edges"],
  },
  streaks: {
    name: "Streaks",
    preset: { streak: "90", threshold: "10%:78%", "max-length": "50%" },
    controls: ["threshold", "streak", "max-length", "reverse"],
  },
  rays: {
    name: "Rays",
    preset: { streak: "rays", threshold: "0:1", "max-length": "25%", reverse: "yes" },
    controls: ["threshold", "streak", "max-length", "reverse"],
  },
  brush: {
    name: "Brush strokes",
    preset: { streak: "flow", threshold: "0:1", "max-length": "14%" },
    controls: ["max-length", "break-edges", "threshold", "reverse"],
  },
  dissolve: {
    name: "Dissolve",
    preset: { fade: sampleFade, finish: "clean" },
    controls: ["fade", "invert-fade", "reach", "finish"],
  },
  mosaic: {
    name: "Mosaic",
    preset: { block: "4%", layout: "radial", reverse: "yes" },
    controls: ["block", "layout", "reverse", "seed"],
  },
  toward: {
    name: "Toward another",
    preset: { target: sampleTarget },
    controls: ["target", "proximity", "dither", "framing"],
  },
} as const satisfies Record<string, Look>;

/** The look whose controls best suit a recipe from elsewhere. */
export function lookOf(recipe: Readonly<Record<string, unknown>>): Look {
  if (recipe.target) return LOOKS.toward;
  if (recipe.block) return LOOKS.mosaic;
  if (recipe.streak === "flow") return LOOKS.brush;
  if (recipe.streak === "rays") return LOOKS.rays;
  if (recipe.streak) return LOOKS.streaks;
  if (recipe.radius) return LOOKS.melt;
  if (recipe.fade) return LOOKS.dissolve;
  return String(recipe.layout).startsWith("bands") ? LOOKS.bands : LOOKS.field;
}
