// Files coming in: a new picture, a recipe, or a picture for an option.

import type { Picture, Step as SavedStep, Work } from "../engine/api.ts";
import { engine, optionNamed } from "./library.ts";
import { lookOf } from "./looks.ts";
import {
  allSteps,
  endGesture,
  forgetLooks,
  past,
  project,
  type Step,
  setInStep,
  setOption,
  setSteps,
  source,
  withOption,
} from "./project.ts";
import { sample, sampleFade, sampleTarget } from "./samples.ts";
import { complain, message, reasonFor, runTask } from "./tasks.ts";

/** The pictures that the person has as files. The rest must be saved for a command to read. */
export const onDisk = new WeakSet<Picture>();
/** These suit only the picture that they were painted on. */
export const painted = new WeakSet<Picture>();

let opening = new AbortController();

/** The latest file wins over one that is still being read. */
function runOpening(label: string, run: (work: Required<Work>) => Promise<void>): Promise<void> {
  opening.abort();
  opening = new AbortController();
  return runTask(label, run, opening);
}

function unpainted(step: Step): Step {
  return Object.entries(step.values)
    .filter(([, value]) => typeof value !== "string" && painted.has(value))
    .reduce((rest, [name]) => withOption(rest, name, step.look.preset[name] ?? null), step);
}

function takePicture(picture: Picture): void {
  const steps = allSteps();
  const bare = steps.map(unpainted);
  setSteps(bare, picture);
  forgetLooks();
  if (bare.some((step, index) => step !== steps[index])) {
    const text = `${picture.warning ?? ""} Your painting stayed with the last picture.`.trim();
    message.value = { text, action: { label: "Use it here too", run: () => setSteps(steps) } };
  } else if (picture.warning) message.value = { text: picture.warning };
}

/** A recipe has only a picture's hash, but the page may have met that picture. */
function findPicture(hash: string): Picture | undefined {
  const used = [...past.value, project.value]
    .flatMap(({ earlier, step }) => [...earlier, step])
    .flatMap((step) => Object.values(step.values))
    .filter((value) => typeof value !== "string");
  return [sampleFade, sampleTarget, ...used].find((picture) => picture.hash === hash);
}

function restored(saved: SavedStep): Step {
  const values: Record<string, string | Picture> = {};
  const wanted: Record<string, string> = {};
  for (const [name, value] of Object.entries(saved.options))
    if (optionNamed(name)) values[name] = value;
  for (const [name, hash] of Object.entries(saved.pictures)) {
    const picture = findPicture(hash);
    if (picture) values[name] = picture;
    else if (optionNamed(name)) wanted[name] = hash;
  }
  return { look: lookOf({ ...values, ...wanted }), values, wanted };
}

/** A sorted picture cannot be unsorted, so its recipe goes to the picture that is open. */
function takeRecipe(from: Picture): void {
  const { picture, step: before } = project.value;
  // As with --recipe, steps that the picture has been through are passed over.
  const done = picture.steps.length;
  const isBegun =
    done < from.steps.length &&
    JSON.stringify(picture.steps) === JSON.stringify(from.steps.slice(0, done));
  const saved = from.steps.slice(isBegun ? done : 0);
  const unknown = saved
    .flatMap((step) => Object.keys({ ...step.options, ...step.pictures }))
    .filter((name) => !optionNamed(name));
  const action = {
    label: "Sort that file instead",
    run: () => setSteps([unpainted(before)], from),
  };
  setSteps(saved.map(restored));
  const text = [
    `Restored the recipe of ${from.name}`,
    unknown.length ? `, without --${unknown.join(", --")}.` : ".",
    picture === sample ? " Open a picture to use it on." : "",
  ];
  message.value = { text: text.join(""), action };
}

async function read(file: File, work: Work, isPasted = false): Promise<Picture> {
  const picture = await engine.open(file, file.name, work).catch((error) => {
    throw new Error(`Cannot open ${file.name}. ${reasonFor(error)}`);
  });
  if (!isPasted) onDisk.add(picture);
  return picture;
}

export function openFile(file: File, isPasted = false): Promise<void> {
  return runOpening(`Opening ${file.name}`, async (work) => {
    const picture = await read(file, work, isPasted);
    const steps = allSteps();
    const supplied = steps.map((step) =>
      Object.keys(step.wanted)
        .filter((name) => step.wanted[name] === picture.hash)
        .reduce((rest, name) => withOption(rest, name, picture), step),
    );
    if (supplied.some((step, index) => step !== steps[index])) setSteps(supplied);
    else if (picture.steps.length) takeRecipe(picture);
    else takePicture(picture);
  });
}

/** Of several files, it takes the first picture. */
export async function openDropped({ files, items }: DataTransfer): Promise<void> {
  const file = [...files].find(({ type }) => type.startsWith("image/")) ?? files[0];
  const count = files.length; // the browser empties the list after the event
  if (!file) return complain("That is no file. Save the picture or copy it, and try again.");
  if ([...items].every((item) => item.webkitGetAsEntry()?.isDirectory))
    return complain("That is a folder. Drop one of its pictures.");
  await openFile(file);
  if (count > 1 && source.value.name === file.name)
    message.value ??= { text: `The page takes one picture at a time. This is ${file.name}.` };
}

export function openForOption(name: string, file: File): Promise<void> {
  return runOpening(`Opening ${file.name}`, async (work) => {
    setOption(name, await read(file, work), name);
    // A shape seldom holds exactly the picture's pixels.
    if (name === "shape") setOption("fit", "yes", name);
    endGesture();
  });
}

/** Gives a restored step the picture that it lacks. */
export function supply(step: Step, name: string, file: File): Promise<void> {
  return runOpening(`Opening ${file.name}`, async (work) => {
    const picture = await read(file, work);
    setInStep(step, name, picture);
    if (![picture.hash, "FILE"].includes(step.wanted[name] ?? ""))
      message.value = { text: `${file.name} is not the picture that the recipe was made with.` };
  });
}

export function chooseFile(take: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: "image/*" });
  input.onchange = () => input.files?.[0] && take(input.files[0]);
  input.click();
}
