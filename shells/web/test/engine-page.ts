// The engine alone in a page, for tests that call it from outside.

import type { Engine, Picture, Recipe } from "../engine/api.ts";
import { startEngine } from "../engine/engine.ts";

/** A picture's value is the name of a file. */
export type Texts = Record<string, string>;

export interface Harness {
  engine: Engine;
  /** Of a file that the page's input holds. */
  open(name: string): Promise<Picture>;
  recipe(texts: Texts): Promise<Recipe>;
  base64(blob: Blob): Promise<string>;
  pixels(image: ImageBitmap): number[];
}

declare global {
  var harness: Harness;
}

const input = document.body.appendChild(
  Object.assign(document.createElement("input"), { type: "file", multiple: true }),
);

void startEngine().then((engine) => {
  globalThis.harness = {
    engine,
    open(name) {
      const file = [...(input.files ?? [])].find((file) => file.name === name);
      return file ? engine.open(file, name) : Promise.reject(new Error(`no file ${name}`));
    },
    async recipe(texts) {
      const recipe: Record<string, string | Picture> = { ...texts };
      for (const [name, text] of Object.entries(texts)) {
        if (text.endsWith(".png")) recipe[name] = await harness.open(text);
      }
      return recipe;
    },
    base64: (blob) =>
      new Promise((resolve) => {
        const reader = new FileReader();
        reader.onload = () => resolve(`${reader.result}`.replace(/.*?,/, ""));
        reader.readAsDataURL(blob);
      }),
    pixels(image) {
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas?.drawImage(image, 0, 0);
      return [...(canvas?.getImageData(0, 0, image.width, image.height).data ?? [])];
    },
  };
});
