// Files going out.

import type { Picture, Work } from "../engine/api.ts";
import { engine } from "./library.ts";
import { recipes, source } from "./project.ts";
import { download, message, runTask, tasks } from "./tasks.ts";
import { isPlaying, makeClip } from "./travel.ts";

export const outputStem = (): string => `${source.value.name.replace(/\.[^.]*$/, "")}-sorted`;

const SHOWN_MS = 4000;

/** A second press while it works is passed over, as two full-size sorts may not fit in memory. */
async function save(label: string, make: (work: Required<Work>) => Promise<Blob>): Promise<void> {
  if (tasks.value.some((task) => task.label === label)) return;
  const stem = outputStem();
  await runTask(label, async (work) => {
    const file = await make(work);
    const name = `${stem}.${file.type.replace(/.*\//, "")}`;
    const saved = { text: `Saved ${name}` };
    download(file, name);
    message.value = saved;
    setTimeout(() => {
      if (message.value === saved) message.value = null;
    }, SHOWN_MS);
  });
}

export const savePng = (): Promise<void> =>
  save("Sorting at full size", (work) => engine.save(source.value, recipes.value, work));

export function saveClip(): Promise<void> {
  isPlaying.value = false;
  return save("Making the clip", (work) => makeClip(source.value, recipes.value, work));
}

export function savePicture(picture: Picture): Promise<void> {
  return runTask("Saving", async () => download(await engine.toPng(picture), picture.name));
}
