// The picture and its settings, with their history. Every change goes through `commit`.

import { computed, signal } from "@preact/signals";
import type { Picture, Recipe } from "../engine/api.ts";
import { engine, optionNamed } from "./library.ts";
import { LOOKS, type Look } from "./looks.ts";
import { sample, sampleFade } from "./samples.ts";
import { complain, message } from "./tasks.ts";

export interface Step {
  readonly look: Look;
  /** The latest set comes last. Some may have no meaning at present: see `inForce`. */
  readonly values: Recipe;
  /** By option, the hashes of pictures that a restored recipe names and the page lacks. */
  readonly wanted: Readonly<Record<string, string>>;
}

export interface Project {
  readonly picture: Picture;
  /** The steps of a restored recipe that come before the one in the controls. */
  readonly earlier: readonly Step[];
  readonly step: Step;
}

const MOST_UNDONE = 100;
/** The history keeps its pictures in memory, at some 100 MB for a camera's. */
const MOST_PICTURES_UNDONE = 4;

export const project = signal<Project>({
  picture: sample,
  earlier: [],
  step: { look: LOOKS.streaks, values: LOOKS.streaks.preset, wanted: {} },
});
export const past = signal<readonly Project[]>([]);
export const future = signal<readonly Project[]>([]);

export const source = computed(() => project.value.picture);
export const look = computed(() => project.value.step.look);
const values = computed(() => project.value.step.values);
export const recipe = computed(() => inForce(values.value));
const earlier = computed(() => project.value.earlier);
export const earlierRecipes = computed(() => earlier.value.map((step) => inForce(step.values)));
export const recipes = computed(() => [...earlierRecipes.value, recipe.value]);
export const allowed = computed(() => engine.check(recipe.value).allowed);

export function without<T>(record: Readonly<Record<string, T>>, name: string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => key !== name));
}

/** Leaves out what has no meaning beside the rest. Of two that clash, the later stays. */
export function inForce(all: Recipe): Recipe {
  const { allowed } = engine.check(all);
  const idle = Object.keys(all).find((name) => !allowed.has(name));
  return idle === undefined ? all : inForce(without(all, idle));
}

/** An option's text, or else its default. It is empty if there is neither. */
export function textOf(name: string): string {
  const value = recipe.value[name] ?? optionNamed(name)?.defaultValue ?? "";
  return typeof value === "string" ? value : "";
}

export function pictureOf(name: string): Picture | undefined {
  const value = recipe.value[name];
  return typeof value === "string" ? undefined : value;
}

let lastGesture: string | undefined;
let beforeGesture = { past: past.value, project: project.value, future: future.value };

export function endGesture(): void {
  lastGesture = undefined;
}

/** For a finger that came down on a control, and turns out to be scrolling the panel. */
export function dropGesture(): void {
  if (lastGesture === undefined) return;
  endGesture();
  past.value = beforeGesture.past;
  project.value = beforeGesture.project;
  future.value = beforeGesture.future;
}

function recent(history: readonly Project[]): Project[] {
  const pictures = new Set<Picture>();
  const lastDropped = history.findLastIndex(
    ({ picture }) => pictures.add(picture).size > MOST_PICTURES_UNDONE,
  );
  return history.slice(lastDropped + 1).slice(-MOST_UNDONE);
}

/** The changes of one gesture, such as a drag, are undone together. */
export function commit(next: Project, gesture?: string): void {
  if (gesture === undefined || gesture !== lastGesture) {
    beforeGesture = { past: past.value, project: project.value, future: future.value };
    past.value = recent([...past.value, project.value]);
  }
  lastGesture = gesture;
  future.value = [];
  message.value = null;
  project.value = next;
}

function shift(from: typeof past, to: typeof past): void {
  const next = from.value.at(-1);
  if (!next) return;
  endGesture();
  from.value = from.value.slice(0, -1);
  to.value = [...to.value, project.value];
  message.value = null;
  project.value = next;
}

export const allSteps = (): Step[] => [...project.value.earlier, project.value.step];

export function setSteps(steps: readonly Step[], picture: Picture = source.value): void {
  commit({ picture, earlier: steps.slice(0, -1), step: steps.at(-1) ?? project.value.step });
}

export const undo = (): void => shift(past, future);
export const redo = (): void => shift(future, past);

export function withOption(step: Step, name: string, value: string | Picture | null): Step {
  const others = without(step.values, name);
  return {
    look: step.look,
    values: value === null ? others : { ...others, [name]: value },
    wanted: without(step.wanted, name),
  };
}

/** Null unsets it. A value that the library refuses changes nothing, and gets its message. */
export function setOption(name: string, value: string | Picture | null, gesture?: string): void {
  if (value === values.value[name]) return;
  const step = withOption(project.value.step, name, value);
  const next = inForce(step.values);
  const { error } = engine.check(value === null ? next : { ...next, [name]: value });
  if (error) complain(error);
  else commit({ ...project.value, step }, gesture);
}

export function setInStep(step: Step, name: string, value: Picture | null): void {
  setSteps(allSteps().map((each) => (each === step ? withOption(step, name, value) : each)));
}

const lastValues = new Map<Look, Recipe>();
const SHARED_BY_LOOKS = /^(invert-)?(mask|fade)$/;

/** A look comes back as it was left, and choosing it again resets it. Masks and fades go along. */
export function chooseLook(next: Look): void {
  const isShared = (from: Recipe, name: string) =>
    SHARED_BY_LOOKS.test(name) && !(name.endsWith("fade") && from.fade === sampleFade);
  const part = (from: Recipe, shared: boolean) =>
    Object.fromEntries(Object.entries(from).filter(([name]) => isShared(from, name) === shared));
  const start = (next !== look.value && lastValues.get(next)) || next.preset;
  lastValues.set(look.value, part(values.value, false));
  // Without a fade there is no dissolve.
  const fade: Recipe = next.preset.fade ? { fade: next.preset.fade } : {};
  const merged = { ...fade, ...start, ...part(values.value, true) };
  commit({ ...project.value, step: { look: next, values: merged, wanted: {} } });
}

export const forgetLooks = (): void => lastValues.clear();
