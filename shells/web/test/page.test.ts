// The page from end to end. It needs PIXSORT, the command's path, and ffmpeg.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import crc from "crc-32";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { launch } from "./browser.ts";
import { html, pixels, Visit } from "./page-driver.ts";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const LOOKS =
  "Smooth field|Bands|Melt|Streaks|Rays|Brush strokes|Dissolve|Mosaic|Toward another".split("|");

let browser: Browser;

/** It starts with in.png open, a photograph of 120 by 80. */
function visiting(name: string, run: (v: Visit) => Promise<void>, how?: BrowserContextOptions) {
  it(name, async () => {
    const v = await Visit.start(browser, how);
    try {
      v.shell('ffmpeg -v error -i "$DATA/coffee.png" -vf scale=120:80 in.png');
      await v.open("in.png");
      await run(v);
    } finally {
      await v.end();
    }
  });
}

async function assertEqualsCommand(v: Visit, output = "in-sorted.png"): Promise<Buffer> {
  const saved = pixels(await v.save());
  const line = await v.commandLine(true);
  v.shell(line);
  assert.ok(saved.equals(pixels(v.path(output))), line);
  return saved;
}

/** A recipe's text in a copy of in.png. */
function withRecipe(v: Visit, text: string, name: string): void {
  v.shell("pixsort in.png model.png --iters 0");
  const model = readFileSync(v.path("model.png"));
  const start = model.indexOf("tEXt");
  const keyword = model.subarray(start, model.indexOf(0, start) + 1);
  const body = Buffer.concat([keyword, Buffer.from(text)]);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length - 4);
  chunk.writeInt32BE(crc.buf(body), body.length + 4);
  const png = readFileSync(v.path("in.png"));
  writeFileSync(v.path(name), Buffer.concat([png.subarray(0, 33), chunk, png.subarray(33)]));
}

describe("the page", () => {
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());

  it("opens on a sorted sample, in one small file whose policy allows no request", async () => {
    const v = await Visit.start(browser);
    assert.ok(statSync(html).size < 3e6);
    const policy = await v.page.locator("meta[http-equiv]").getAttribute("content");
    assert.match(policy ?? "", /^default-src 'none';/);
    const sources = policy?.split("; ").flatMap((rule) => rule.split(" ").slice(1)) ?? [];
    for (const source of sources)
      assert.match(source, /^('none'|'sha256-.*'|'wasm-unsafe-eval'|blob:|data:)$/);
    const saved = await assertEqualsCommand(v, "dandelion-sorted.png");
    assert.ok(!saved.equals(pixels(v.path("dandelion.png"))));
    await v.press("About");
    const licences = await v.page.locator("dialog pre").textContent();
    for (const name of ["preact", "mediabunny", "Open Font"]) assert.ok(licences?.includes(name));
    await v.end();
  });

  it("shows the sample, and slow looks too, as sharp as the screen", async () => {
    const viewport = { width: 1440, height: 900 };
    const v = await Visit.start(browser, { viewport, deviceScaleFactor: 2 });
    await v.sharp();
    v.shell('ffmpeg -v error -i "$DATA/coffee.png" -vf scale=2600:60 wide.png');
    await v.open("wide.png");
    await v.role("radio", "Dissolve").click();
    await v.sharp();
    await v.end();
  });

  visiting("saves each look as its copied command line does", async (v) => {
    const results = new Set<string>();
    for (const look of LOOKS) {
      await v.role("radio", look).click();
      results.add((await assertEqualsCommand(v)).toString("base64"));
    }
    assert.equal(results.size, LOOKS.length);
    await v.page.locator(".looks .stale").first().waitFor({ state: "detached" });
  });

  visiting("keeps a pasted picture's translucent 16-bit pixels", async (v) => {
    v.shell(`ffmpeg -v error -i in.png -vf "format=gbrap16le,scale=97:61,
      geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='X*600'" -pix_fmt rgba64be deep.png`);
    await v.send("paste", "deep.png", "image.png");
    await v.shows("image.png");
    await assertEqualsCommand(v, "image-sorted.png");
    v.shell("pixsort --verify deep.png from-page.png");
  });

  visiting("follows each control, and undoes a drag as one change", async (v) => {
    const start = await v.stage();
    const box = await v.role("slider", "Max length").boundingBox();
    assert.ok(box);
    await v.page.mouse.move(box.x + 0.8 * box.width, box.y + box.height / 2);
    await v.page.mouse.down();
    await v.page.mouse.move(box.x + 0.5 * box.width, box.y + box.height / 2, { steps: 8 });
    await v.page.mouse.up();
    const dragged = await v.stage();
    assert.notEqual(dragged, start);
    await v.press("Undo");
    assert.equal(await v.stage(), start);
    await v.press("Redo");
    assert.equal(await v.stage(), dragged);

    await v.role("slider", "Angle").hover();
    await v.page.mouse.down();
    await v.drag([0.5, 0.6], [0.1, 0.5]);
    assert.match(await v.commandLine(), /--streak 180 /);
    await v.role("radio", "Rays").click();
    await v.drag([0.5, 0.5], [0.25, 0.75]);
    assert.match(await v.commandLine(), /--centre 0\.25\d?,0\.7[45]\d? /);
    await v.press("Show");
    await v.role("radio", "Smooth field").click();
    const field = await v.stage();
    await v.role("radio", "Seed 2").click();
    assert.notEqual(await v.stage(), field);
    await v.press("Other seeds");
    assert.match(await v.commandLine(), /--seed 5$/);
  });

  visiting("offers under More only options that the library takes", async (v) => {
    await v.role("radio", "Smooth field").click();
    await v.page.getByText("More", { exact: true }).click();
    const names = await v.page.locator("details fieldset .label").allTextContents();
    for (const name of ["Space", "Effort", "Mask"]) assert.ok(names.includes(name), name);
    for (const name of ["Metric", "Threshold", "Layout"]) assert.ok(!names.includes(name), name);
    await v.role("radio", "oklab").click();
    await v.type("Reach", "9");
    assert.match(await v.commandLine(), /--reach 9 --space oklab /);
  });

  visiting("shows the true pixels at 100%, and the original beside them", async (v) => {
    v.shell('ffmpeg -v error -i "$DATA/coffee.png" -vf scale=2600:60 -pix_fmt rgb24 wide.png');
    await v.open("wide.png");
    const middleRow = async () => {
      await v.stage();
      return v.page.locator(".stage canvas").evaluate((canvas: HTMLCanvasElement) => {
        const [x, y] = [Math.round(canvas.width / 2), Math.round(canvas.height / 2)];
        return [...(canvas.getContext("2d")?.getImageData(x - 100, y, 90, 1).data ?? [])];
      });
    };
    const rowOf = (path: string, x: number) => [
      ...pixels(path, "rgba")
        .subarray(4 * (30 * 2600 + x))
        .subarray(0, 4 * 90),
    ];
    const saved = await v.save();
    await v.press("100%");
    assert.deepEqual(await middleRow(), rowOf(saved, 1200));
    await v.page.locator(".stage canvas").press("ArrowRight");
    assert.deepEqual(await middleRow(), rowOf(saved, 1260));
    await v.press("Compare");
    const original = String(rowOf(v.path("wide.png"), 1260));
    await v.until(async () => String(await middleRow()) === original);
  });

  visiting("paints, undoes strokes, and hands the paintings to the command", async (v) => {
    await v.role("radio", "Smooth field").click();
    await v.press("Paint");
    await v.drag([0.1, 0.5], [0.4, 0.5]);
    const first = await v.page
      .locator(".panel")
      .getByText(/^mask-/)
      .textContent();
    const masked = await assertEqualsCommand(v);
    const input = pixels(v.path("in.png"));
    const stayed = (x: number) => {
      const at = 8 * (40 * 120 + x);
      return masked.subarray(at, at + 80).equals(input.subarray(at, at + 80));
    };
    assert.deepEqual([stayed(20), stayed(90)], [true, false]);

    const firstMask = v.page.locator(".panel").getByText(first ?? "");
    await v.drag([0.7, 0.5], [0.9, 0.5]);
    await firstMask.waitFor({ state: "detached" });
    await v.page.keyboard.press("Control+z");
    await firstMask.waitFor();
    assert.ok(masked.equals(pixels(await v.save())));

    for (const layer of ["fade", "guide"]) {
      await v.role("radio", layer).click();
      await v.drag([0.6, 0.2], [0.9, 0.3]);
      await v.page.locator(".panel").getByText(`${layer}-`).waitFor();
    }
    assert.match(await v.commandLine(), /--mask .* --fade .* --guide /);
    await assertEqualsCommand(v);
    // A stroke's soft rim has its colour, and is no darker.
    const guide = pixels(v.path(v.shell("ls guide-*").trim()), "rgba");
    const reds = guide.filter((_, i) => i % 4 === 0 && (guide[i + 3] ?? 0) > 64);
    assert.ok(reds.length > 0 && Math.max(...reds) - Math.min(...reds) < 24);

    await v.open("in.png");
    await firstMask.waitFor({ state: "detached" });
    await v.press("Use it here too");
    await firstMask.waitFor();
  });

  visiting("restores a recipe of two steps, and asks for its mask", async (v) => {
    v.shell(`cp "$DATA/mask.png" . && pixsort in.png - --radius 3:1 --mask mask.png --invert-mask |
      pixsort - made.png --streak circles --centre 0.3,0.4 --threshold 20%:90%`);
    await v.drop("made.png");
    await v.role("region", "Missing mask").waitFor();
    await v.shows("in.png");
    assert.ok(!pixels(await v.save()).equals(pixels(v.path("made.png"))));
    await v.choose(v.role("button", "Load it"), "mask.png");
    await v.role("region", "Missing mask").waitFor({ state: "detached" });
    assert.ok((await assertEqualsCommand(v)).equals(pixels(v.path("made.png"))));

    // By now the page has met the mask.
    await v.press("Remove step 1");
    await v.drop("from-page.png");
    await v.role("region", "Steps").waitFor();
    assert.equal(await v.role("region", "Missing mask").count(), 0);
    await v.press("Sort that file instead");
    await v.shows("from-page.png");
  });

  visiting("keeps hostile names and recipes as text", async (v) => {
    const stem = `-<img src=x onerror=alert(1)>'"$(touch owned)\`touch owned\`;&amp;`;
    copyFileSync(v.path("in.png"), v.path(`${stem}.png`));
    await v.open(`${stem}.png`);
    await assertEqualsCommand(v, `${stem}-sorted.png`);
    assert.doesNotMatch(v.shell("ls"), /^owned$/m);

    withRecipe(v, "pixsort 1.2.0 --streak 33 --by luma --seed 0", "fair.png");
    await v.send("drop", "fair.png", "<b>fair</b>.png");
    await v.page.getByText("Restored the recipe of <b>fair</b>.png").waitFor();
    withRecipe(v, "pixsort 1.2.0 --streak <img/src=x/onerror=alert(1)>$(id)", "x.png");
    await v.open("x.png");
    await v.page.getByText("Its recipe cannot be used").waitFor();
    assert.equal(
      await v.commandLine(),
      "pixsort x.png x-sorted.png --streak 33 --by luma --seed 0",
    );
    assert.equal(await v.page.locator("img, b").count(), 0);
  });

  visiting("loses nothing to a bad file or a bad value", async (v) => {
    await v.type("Threshold", "0.2:0.9");
    const [line, shown] = [await v.commandLine(), await v.stage()];
    const png = readFileSync(v.path("in.png"));
    const huge = Buffer.from(png);
    for (const at of [16, 20]) huge.writeUInt32BE(60000, at);
    huge.writeInt32BE(crc.buf(huge.subarray(12, 29)), 29);
    const files = { cut: png.subarray(0, png.length / 2), huge, empty: "", words: "no picture" };
    for (const [name, bytes] of Object.entries(files)) {
      writeFileSync(v.path(name), bytes);
      await v.drop(name);
      await v.page.getByRole("alert").getByText(`Cannot open ${name}.`).waitFor();
    }
    await v.type("Threshold", "7:banana");
    await v.page.getByRole("alert").getByText("--threshold").waitFor();
    assert.equal(await v.role("textbox", "Threshold value").inputValue(), "0.2:0.9");
    assert.deepEqual([await v.commandLine(), await v.stage()], [line, shown]);
  });

  visiting("says what it makes of a folder, and of several files", async (v) => {
    v.shell("mkdir folder; echo words >a.txt; cp in.png b.png; cp in.png c.png");
    await v.drop("folder");
    await v.page.getByRole("alert").getByText("That is a folder.").waitFor();
    await v.drop("a.txt", "b.png", "c.png");
    await v.page.getByText("one picture at a time. This is b.png.").waitFor();
  });

  visiting("undoes across four pictures, and lets go of older ones", async (v) => {
    for (const name of ["a", "b", "c", "d"]) {
      await v.send("drop", "in.png", name);
      await v.shows(name);
    }
    for (const name of ["c", "b", "a", "in.png"]) {
      await v.press("Undo");
      await v.shows(name);
    }
    assert.ok(await v.role("button", "Undo").isDisabled());
  });

  visiting("takes a typed none, and saves what is typed but not yet entered", async (v) => {
    await v.type("Max length", "none");
    await v.role("textbox", "Threshold value").fill("0.1:0.7");
    const saving = v.page.waitForEvent("download");
    await v.page.keyboard.press("Control+s");
    await (await saving).saveAs(v.path("typed.png"));
    const recipe = v.shell("pixsort --recipe typed.png");
    assert.match(recipe, /--threshold 0.1:0.7/);
    assert.doesNotMatch(recipe, /--max-length/);
  });

  visiting("shows no older image in place of one that fails", async (v) => {
    await v.type("Threshold", "1:1");
    const unsorted = await v.stage();
    await v.type("Threshold", "0:1");
    assert.notEqual(await v.stage(), unsorted);
    await v.page.getByText("More", { exact: true }).click();
    await v.type("Scale", "60000");
    await v.page.getByRole("alert").getByText("past the limit").waitFor();
    assert.equal(await v.stage(), unsorted);

    // At this scale no seed of the next picture can be drawn.
    const seed = v.page.locator(".seeds canvas").first();
    await v.press("Undo");
    await v.page.locator(".seeds canvas:not(.stale)").first().waitFor();
    await v.press("Redo");
    await v.send("drop", "in.png", "next.png");
    await v.shows("next.png");
    const isBlank = (canvas: HTMLCanvasElement) =>
      canvas.getContext("2d")?.getImageData(0, 0, 1, 1).data[3] === 0;
    assert.ok(await seed.evaluate(isBlank));
  });

  it("says that a save ran out of memory, even to someone who works on", async () => {
    const cramped = await launch("--js-flags=--wasm-max-mem-pages=1000");
    try {
      const v = await Visit.start(cramped);
      v.shell("ffmpeg -v error -f lavfi -i testsrc=4000x3000 -frames 1 large.png");
      await v.open("large.png");
      await v.press("Save");
      const alert = v.page.getByRole("alert").getByText(/^Nothing was saved.*not enough memory/);
      await alert.waitFor();
      const before = await v.stage();
      await v.role("radio", "Rays").click();
      assert.notEqual(await v.stage(), before);
      assert.ok(await alert.isVisible());
      assert.match(await v.commandLine(), /large.png .* --streak rays/);
      await v.end();
    } finally {
      await cramped.close();
    }
  });

  visiting("cancels an endless sort, and goes on", async (v) => {
    await v.role("radio", "Melt").click();
    await v.type("Radius", "3");
    await v.page.getByText("More", { exact: true }).click();
    await v.type("Iters", "1000000000");
    await v.press("Save");
    await v.role("progressbar", "Sorting at full size").waitFor();
    assert.ok(await v.role("button", "Save").isDisabled());
    await v.press("Cancel");
    await v.page.locator(".task").waitFor({ state: "detached" });
    await v.type("Iters", "10");
    await v.stage();
    await assertEqualsCommand(v);
  });

  visiting("plays the travel, and saves a clip with every frame", async (v) => {
    await v.role("radio", "Bands").click();
    const sorted = await v.stage();
    await v.press("Travel");
    await v.until(async () => Number(await v.role("slider", "Time").inputValue()) > 0);
    await v.role("slider", "Time").fill("0.4");
    await v.until(async () => (await v.stage()) !== sorted);
    await v.role("radio", "Rays").click();
    await v.role("radio", "Bands").click();
    assert.equal(await v.role("slider", "Time").inputValue(), "0.4");
    await v.role("slider", "Time").fill("1");
    await v.until(async () => (await v.stage()) === sorted);

    await v.save();
    const clip = await v.download(v.role("button", "Save clip"));
    const facts = "stream=width,height,avg_frame_rate,nb_read_frames";
    const probe = `ffprobe -v error -count_frames -show_entries ${facts} -of csv=p=0 '${clip}'`;
    assert.equal(v.shell(probe).trim(), "480,320,30/1,150");
    for (const [frame, still] of [
      [0, "in.png"],
      [82, "from-page.png"],
    ] as const) {
      v.shell(
        `ffmpeg -v error -y -i '${clip}' -vf "select=eq(n\\,${frame}),scale=120:80:flags=area" f.png`,
      );
      const [got, wanted] = [pixels(v.path("f.png"), "rgb24"), pixels(v.path(still), "rgb24")];
      const error = got.reduce((sum, byte, i) => sum + Math.abs(byte - (wanted[i] ?? 0)), 0);
      assert.ok(error / (120 * 80 * 3) < 4, `frame ${frame} is off by ${error / (120 * 80 * 3)}`);
    }
  });

  visiting("works by keyboard, with a name and a ring for everything", async (v) => {
    const { keyboard } = v.page;
    const tabTo = async (name: string) => {
      for (let tabs = 0; tabs < 60; tabs++) {
        await keyboard.press("Tab");
        const focus = v.page.locator(":focus");
        if (!(await focus.count())) continue;
        const ring = await focus.evaluate((element) => getComputedStyle(element).outlineStyle);
        assert.equal(ring, "solid");
        if ((await focus.ariaSnapshot()).includes(`"${name}`)) return;
      }
      assert.fail(`Tab never reaches ${name}`);
    };
    await tabTo("Angle");
    await keyboard.press("Shift+ArrowLeft");
    await tabTo("Show");
    const result = await v.stage();
    await keyboard.press("Space");
    await v.until(async () => (await v.stage()) !== result);
    await tabTo("Threshold from");
    await keyboard.press("Home");
    await keyboard.press("ArrowRight");
    await tabTo("Threshold to");
    await keyboard.press("End");
    await tabTo("Paint");
    await keyboard.press("Enter");
    await tabTo("in.png");
    await keyboard.press("Shift+ArrowDown");
    await v.page.locator(".panel").getByText("mask-").waitFor();
    assert.match(await v.commandLine(), /--mask .*--streak 80 .*--threshold 0.01:1 /);

    await v.page.getByText("More", { exact: true }).click();
    const tree = await v.page.locator("body").ariaSnapshot();
    assert.doesNotMatch(tree, /- (button|slider|radio|checkbox|textbox|combobox)(?! "|group)/);
  });

  visiting(
    "fits a phone, and takes fingers",
    async (v) => {
      const { page } = v;
      const faults = () =>
        page.evaluate(() => {
          const targets = "button, input, select, summary, [role=slider]";
          const small = [...document.querySelectorAll(targets)].filter((element) => {
            const { width, height, right } = element.getBoundingClientRect();
            const isCut = right > 390 && !element.role && !element.closest(".looks");
            return width > 0 && (Math.min(width, height) < 44 || isCut);
          });
          const wide = [...document.querySelectorAll("html, .panel")].filter(
            (element) => element.scrollWidth > element.clientWidth,
          );
          return [...small, ...wide].map((element) => element.outerHTML.slice(0, 120));
        });
      // The chosen look and its first three controls are in sight.
      for (const part of [v.role("radio", "Streaks"), v.role("slider", "Max length")]) {
        const box = await part.boundingBox();
        assert.ok(box && box.x + box.width <= 390 && box.y + box.height <= 844);
      }
      await v.role("button", "Command line").tap();
      await page.locator("code").waitFor();
      const lines = await page
        .locator("code span")
        .evaluateAll((words) => words.map((word) => word.getClientRects().length));
      assert.deepEqual([...new Set(lines)], [1]);
      await v.press("Close");

      await page.getByText("More", { exact: true }).tap();
      for (const look of ["Smooth field", "Streaks"]) {
        await v.role("radio", look).tap();
        assert.deepEqual(await faults(), []);
      }

      const session = await page.context().newCDPSession(page);
      const touch = async (...moments: { x: number; y: number }[][]) => {
        for (const [index, touchPoints] of moments.entries()) {
          const type = index ? "touchMove" : "touchStart";
          await session.send("Input.dispatchTouchEvent", { type, touchPoints });
        }
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      };
      const stage = await page.locator(".stage").boundingBox();
      await v.role("slider", "Unsorted").scrollIntoViewIfNeeded();
      const y = ((await v.role("slider", "Unsorted").boundingBox())?.y ?? 0) + 22;
      await touch(...[24, 80, 140, 200].map((x) => [{ x, y }]));
      await v.until(async () => Number(await v.role("slider", "Unsorted").inputValue()) > 40);
      assert.deepEqual(await page.locator(".stage").boundingBox(), stage);

      // A finger that scrolls the panel changes nothing that it starts on.
      const line = await v.commandLine();
      for (const name of ["Max length", "Threshold to"]) {
        await v.role("slider", name).evaluate((each) => each.scrollIntoView({ block: "center" }));
        const top = async () => (await v.role("slider", name).boundingBox())?.y ?? 0;
        const start = await top();
        await touch(...[20, 10, 0, -20, -40, -40].map((rise) => [{ x: 100, y: start + rise }]));
        await v.until(async () => (await top()) < start);
        assert.equal(await v.commandLine(), line);
      }

      // A pinch zooms, and paints nothing.
      await v.role("button", "Paint").first().tap();
      assert.deepEqual(await faults(), []);
      await touch(...[20, 30, 40].map((gap) => [195 - gap, 195 + gap].map((x) => ({ x, y: 350 }))));
      await v.role("button", "650%").waitFor();
      assert.doesNotMatch(await v.commandLine(), /--mask/);
      await touch(...[100, 150, 200].map((x) => [{ x, y: 350 }]));
      await v.until(async () => (await v.commandLine()).includes("--mask"));
    },
    { ...PHONE, colorScheme: "dark", reducedMotion: "reduce" },
  );
});
