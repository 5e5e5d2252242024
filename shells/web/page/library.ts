// The engine, and small helpers that the whole page uses.

import type { Option, Size } from "../engine/api.ts";
import { startEngine } from "../engine/engine.ts";

export const engine = await startEngine();

export const optionNamed = (name: string): Option | undefined =>
  engine.options.find((option) => option.name === name);

export const longerSide = (size: Size): number => Math.max(size.width, size.height);

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
