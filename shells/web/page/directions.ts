// Values that are a word, an angle, or both: "rays", "30" and "bands:90".

import type { Option } from "../engine/api.ts";

/** Stands in a menu for a bare angle. */
export const LINES = "at an angle";

export interface Direction {
  readonly word: string;
  readonly degrees: number | null;
}

export const isDirection = (option: Option): boolean =>
  option.type === "degrees" || option.type === "direction";

export function readDirection(option: Option, text: string): Direction {
  const [word = "", degrees = "0"] = text.split(":");
  if (word === LINES) return { word, degrees: 90 };
  if (word && !option.words.includes(word)) return { word: LINES, degrees: Number(word) };
  const turns = word && option.placeholder?.includes(`${word}:DEG`);
  return { word, degrees: turns ? Number(degrees) : null };
}

export function spellDirection({ word, degrees }: Direction): string {
  if (degrees === null) return word;
  const angle = ((degrees % 360) + 360) % 360;
  return word === LINES ? String(angle) : `${word}:${angle}`;
}
