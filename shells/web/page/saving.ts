// Files going out.

import { computed, signal } from "@preact/signals";
import type { Picture, Work } from "../engine/api.ts";
import { engine } from "./library.ts";
import { recipes, source } from "./project.ts";
import { type Message, reasonFor, runTask, tasks } from "./tasks.ts";
import { isPlaying, makeClip } from "./travel.ts";

export const outputStem = (): string => `${source.value.name.replace(/\.[^.]*$/, "")}-sorted`;

const SHOWN_MS = 4000;
const [PNG_TASK, CLIP_TASK] = ["Sorting at full size", "Making the clip"];

const isRunning = (label: string): boolean => tasks.value.some((task) => task.label === label);
export const isSavingPng = computed(() => isRunning(PNG_TASK));
export const isSavingClip = computed(() => isRunning(CLIP_TASK));

/** How the last save ended. People work on meanwhile, so unlike `message` it outlasts a change. */
export const saveReport = signal<Message | null>(null);

function download(file: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: name,
  });
  link.click();
  // Nothing tells when the browser has read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** One of each kind at a time, as two full-size sorts may not fit in memory. */
async function save(label: string, make: (work: Required<Work>) => Promise<Blob>): Promise<void> {
  if (isRunning(label)) return;
  const stem = outputStem();
  saveReport.value = null;
  await runTask(label, async (work) => {
    try {
      const file = await make(work);
      const name = `${stem}.${file.type.replace(/.*\//, "")}`;
      const saved = { text: `Saved ${name}` };
      download(file, name);
      saveReport.value = saved;
      setTimeout(() => {
        if (saveReport.value === saved) saveReport.value = null;
      }, SHOWN_MS);
    } catch (error) {
      if (!work.signal.aborted)
        saveReport.value = { text: `Nothing was saved. ${reasonFor(error)}`, isError: true };
    }
  });
}

export const savePng = (): Promise<void> =>
  save(PNG_TASK, (work) => engine.save(source.value, recipes.value, work));

export function saveClip(): Promise<void> {
  isPlaying.value = false;
  return save(CLIP_TASK, (work) => makeClip(source.value, recipes.value, work));
}

export function savePicture(picture: Picture): Promise<void> {
  return runTask("Saving", async () => download(await engine.toPng(picture), picture.name));
}
