// The page that `pixsort --sheet sheet.html` writes, used from a file as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch } from "./browser.ts";

// Flat pictures in this order, four to a row, and three empty cells.
const files: [name: Buffer, shown: string][] = [
  ...["javascript:x.bmp", "a b#c%20?.bmp", `"'&amp;.bmp`, "<!--<script>.bmp"].map(asItIs),
  ...["Été.bmp", "<img src=x onerror=alert(1)>.bmp", "back\\slash.bmp"].map(asItIs),
  asItIs("</script>.bmp"),
  [Buffer.from("two\nlines.bmp"), "two␊lines.bmp"],
  [Buffer.from("caf\xe9.bmp", "latin1"), "caf%E9.bmp"],
  ...["beach 1.bmp", "beach 2.bmp", "last.bmp"].map(asItIs),
];
const colourOf = (file: number) => [40 + 15 * file, 240 - 15 * file, (file % 2) * 200];

function asItIs(name: string): [Buffer, string] {
  return [Buffer.from(name), name];
}

/** Of one pixel. */
function bmp(colour: number[]): Buffer {
  const file = Buffer.alloc(58, "BM").fill(0, 2);
  for (const [at, value] of Object.entries({ 2: 58, 10: 54, 14: 40, 18: 1, 22: 1, 26: 0x180001 }))
    file.writeUInt32LE(value, Number(at));
  file.set(colour.toReversed(), 54);
  return file;
}

// The page is written in one folder, and used after that has been moved.
const scratch = mkdtempSync(join(tmpdir(), "pixsort-sheet-"));
const [made, moved] = [join(scratch, "made"), join(scratch, "moved")];
mkdirSync(join(made, "photos/<"), { recursive: true });
mkdirSync(join(made, "site"));
const paths = files.map(([name]) => Buffer.concat([Buffer.from(join(made, "photos/")), name]));
for (const [file, path] of paths.entries()) writeFileSync(path, bmp(colourOf(file)));
const options = "--iters 0 --columns 4 --cell 200 --gap 10 --scale 2".split(" ");
execFileSync(
  "xargs", // as node's own arguments are always UTF-8
  ["-0", process.env.PIXSORT ?? "pixsort", "--sheet", join(made, "site/s.html"), ...options],
  { input: Buffer.concat(paths.flatMap((path) => [path, Buffer.alloc(1)])) },
);
renameSync(made, moved);

const browser = await launch();
const mishaps: string[] = [];
afterEach(() => assert.deepEqual(mishaps.splice(0), []));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

const settle = (page: Page) => page.locator("canvas[aria-busy=false]").waitFor();
const caption = async (page: Page) => (await page.locator("#caption").textContent())?.trim();

/** The stage is a little over 600 pixels high, so the sheet's cells are about 150 apart. */
async function open(extra: BrowserContextOptions = {}, name = "s.html"): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 800, height: 712 }, ...extra });
  const page = await context.newPage();
  context.on("request", (request) => {
    if (!request.url().startsWith(pathToFileURL(moved).href)) mishaps.push(request.url());
  });
  page.on("pageerror", (error) => mishaps.push(String(error)));
  page.on("console", (line) => line.type() === "error" && mishaps.push(line.text()));
  page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
  await page.goto(pathToFileURL(join(moved, "site", name)).href);
  await settle(page);
  return page;
}

const middleOf = (cell: number): [number, number] => [
  400 + ((cell % 4) - 1.5) * 150,
  356 + (Math.floor(cell / 4) - 1.5) * 150,
];

/** The number of the file whose own colour shows at this point, or -1. */
async function fileAt(page: Page, x: number, y: number): Promise<number> {
  await settle(page);
  const seen = await page.locator("canvas").evaluate(
    (canvas: HTMLCanvasElement, { x, y }) => {
      const top = (y - canvas.getBoundingClientRect().top) * devicePixelRatio;
      return [
        ...(canvas.getContext("2d")?.getImageData(x * devicePixelRatio, top, 1, 1).data ?? []),
      ];
    },
    { x, y },
  );
  return files.findIndex((_, file) =>
    colourOf(file).every((value, channel) => Math.abs(value - (seen[channel] ?? -9)) < 5),
  );
}

/** What `act` opens is the original of this file. */
async function assertOpens(page: Page, file: number, act: () => Promise<void>): Promise<void> {
  const [tab] = await Promise.all([page.context().waitForEvent("page"), act()]);
  await tab.waitForLoadState();
  assert.equal(await tab.locator("img").evaluate((image: HTMLImageElement) => image.width), 1);
  const path = Buffer.from(unescape(new URL(tab.url()).pathname), "latin1");
  assert.deepEqual(readFileSync(path), bmp(colourOf(file)));
  await tab.close();
}

test("each picture shows its name as text, and a click opens it", async () => {
  const page = await open();
  for (const [file, [, shown]] of files.entries()) {
    assert.equal(await fileAt(page, ...middleOf(file)), file);
    await page.mouse.move(...middleOf(file));
    assert.equal(await caption(page), shown);
    await assertOpens(page, file, () => page.mouse.click(...middleOf(file)));
  }
  await page.mouse.click(...middleOf(15));
  assert.equal(await caption(page), "");
  assert.equal(page.context().pages().length, 1);
});

test("the wheel zooms about the pointer, and a drag pans and opens nothing", async () => {
  const page = await open({ deviceScaleFactor: 2 });
  assert.equal(await page.locator("canvas").getAttribute("width"), "1600");
  const [x, y] = middleOf(5);
  await page.mouse.move(x, y);
  for (let turn = 0; turn < 2; turn++) await page.mouse.wheel(0, -240); // to twice the size or more
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await fileAt(page, x + 130, y), 5);
  assert.equal(await fileAt(page, x - 130, y), 5);
  await page.mouse.down();
  await page.mouse.move(x - 300, y, { steps: 3 });
  await page.mouse.up();
  assert.equal(await fileAt(page, x, y), 6);
  await page.click("#fit");
  assert.equal(await fileAt(page, ...middleOf(0)), 0);
  assert.equal(page.context().pages().length, 1);
});

test("the keyboard searches, steps through the matches and opens one", async () => {
  const page = await open();
  await page.keyboard.type("/ete");
  assert.equal(await page.textContent("#tally"), "1 found");
  assert.equal(await fileAt(page, ...middleOf(4)), 4);
  assert.equal(await fileAt(page, ...middleOf(5)), -1);
  await page.fill("#query", "bmp BEACH");
  for (const [key, step] of Object.entries({ "Shift+Enter": 2, Enter: 1 })) {
    await page.keyboard.press(key);
    assert.equal(await page.textContent("#tally"), `${step} of 2`);
    assert.equal(await caption(page), `beach ${step}.bmp`);
  }
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  await assertOpens(page, 11, () => page.keyboard.press("Enter"));
});

test("a file may fill many cells, and another none", async () => {
  const html = readFileSync(join(moved, "site/s.html"), "utf8");
  writeFileSync(join(moved, "site/m.html"), html.replace("[0,1,2,3,", "[12,1,12,3,"));
  const page = await open({}, "m.html");
  assert.equal(await page.textContent("#count"), "11 pictures in 13 cells");
  await page.fill("#query", "last");
  assert.equal(await page.textContent("#tally"), "3 found");
  await page.fill("#query", "javascript");
  assert.equal(await page.textContent("#tally"), "0 found");
});

test("a finger's first tap names, its second opens, and two fingers zoom", async () => {
  const page = await open({ hasTouch: true });
  const [x, y] = middleOf(6);
  await page.touchscreen.tap(x, y);
  await page.locator("#caption", { hasText: "slash" }).waitFor();
  assert.equal(page.context().pages().length, 1);
  await assertOpens(page, 6, () => page.touchscreen.tap(x, y));
  const session = await page.context().newCDPSession(page);
  for (const reach of [20, 40, 60, 0]) {
    const touchPoints = reach ? [-1, 1].map((way) => ({ x: x + way * reach, y })) : [];
    const type = reach === 20 ? "touchStart" : reach ? "touchMove" : "touchEnd";
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  assert.equal(await fileAt(page, x + 150, y), 6);
  assert.equal(await fileAt(page, x - 150, y), 6);
});
