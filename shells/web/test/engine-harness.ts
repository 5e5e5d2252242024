// Opens engine-page.ts from a file, as the real page is opened.

import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { bundle } from "../bundler.ts";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const command = resolve(process.env.PIXSORT ?? join(root, "build/gcc/src/cli/pixsort"));
const wasm = process.env.PIXSORT_WASM ?? join(root, "build/web/shells/web/pixsort.wasm");

/** As harness.html, which goes on to run `then`. */
export async function writeHarness(folder: string, then = ""): Promise<void> {
  const { script } = await bundle(fileURLToPath(new URL("engine-page.ts", import.meta.url)), wasm);
  // tsx wraps named functions in __name, even those that go to the page.
  writeFileSync(join(folder, "harness.js"), `globalThis.__name = (f) => f;${script};${then}`);
  writeFileSync(
    join(folder, "harness.html"),
    '<!doctype html><meta charset="utf-8"><body><script src="harness.js"></script>',
  );
}

export async function openHarness(browser: Browser, folder: string): Promise<Page> {
  await writeHarness(folder);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(folder, "harness.html")).href);
  await page.waitForFunction(() => globalThis.harness);
  return page;
}
