// Files going out.

import type { Picture } from "../engine/api.ts";
import { engine } from "./library.ts";
import { project, recipes, source } from "./project.ts";
import { download, message, runTask } from "./tasks.ts";
import { makeClip } from "./travel.ts";

export const outputName = (extension: string): string =>
  `${project.value.picture.name.replace(/\.[^.]*$/, "")}-sorted${extension}`;

function deliver(file: Blob, name: string): void {
  download(file, name);
  message.value = { text: `Saved ${name}` };
}

export function savePng(): Promise<void> {
  const name = outputName(".png");
  return runTask("Sorting at full size", async (work) =>
    deliver(await engine.save(source.value, recipes.value, work), name),
  );
}

export function saveClip(): Promise<void> {
  const stem = outputName("");
  return runTask("Making the clip", async (work) => {
    const { file, extension } = await makeClip(source.value, recipes.value, work);
    deliver(file, stem + extension);
  });
}

export function savePicture(picture: Picture): Promise<void> {
  return runTask("Saving", async () => download(await engine.toPng(picture), picture.name));
}
