// The engine in Chromium, against the command.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { deflateSync } from "node:zlib";
import type { Browser, Page } from "playwright-core";
import { displayP3, packProfile } from "../engine/profiles.ts";
import { launch } from "./browser.ts";
import {
  CAMERA_EXIF,
  type Chunks,
  chunksOf,
  END,
  exifOf,
  header,
  noise,
  noisyChunks,
  pngOf,
  withSegments,
  words,
} from "./engine-files.ts";
import { command, openHarness, root } from "./engine-harness.ts";
import type { Texts } from "./engine-page.ts";

const STREAKS = { streak: "30", threshold: "0:1" };
const P3: Chunks = [["iCCP", Buffer.from(packProfile(displayP3()))]];

const folder = mkdtempSync(join(tmpdir(), "pixsort-engine-"));
const read = (name: string) => readFileSync(join(folder, name));
const run = (program: string, ...values: string[]) =>
  execFileSync(program, values, { cwd: folder, maxBuffer: 1 << 28 });
let browser: Browser;
let page: Page;

function write(name: string, chunks: Chunks | Buffer) {
  writeFileSync(join(folder, name), Array.isArray(chunks) ? pngOf(chunks) : chunks);
  return name;
}

function tagged(from: string, name: string, extra: Chunks) {
  const chunks = chunksOf(read(from)).filter(([type]) => /^[A-Z]|tRNS/.test(type));
  return write(name, [...chunks.slice(0, 1), ...extra, ...chunks.slice(1)]);
}

const offer = (names: string[], to = page) =>
  to.setInputFiles(
    "input",
    names.map((name) => join(folder, name)),
  );

/** To web.png. Gives the equal command line, which writes native.png. */
async function save(name: string, steps: Texts[], on = page) {
  await offer(
    [name, ...steps.flatMap(Object.values).filter((value) => value.endsWith(".png"))],
    on,
  );
  const { line, bytes } = await on.evaluate(
    async ([name, steps]) => {
      const picture = await harness.open(name);
      const recipes = await Promise.all(steps.map(harness.recipe));
      const line = harness.engine.commandLine(picture, recipes, "native.png");
      return { line, bytes: await harness.base64(await harness.engine.save(picture, recipes)) };
    },
    [name, steps] as const,
  );
  write("web.png", Buffer.from(bytes, "base64"));
  return line;
}

/** Through the command's own encoder, equal samples give equal bytes. */
async function assertSameAsCommand(name: string, ...steps: Texts[]) {
  const line = await save(name, steps);
  const env = { PATH: dirname(command) };
  execFileSync("/bin/sh", ["-c", `${line} --force --quiet`], { cwd: folder, env, stdio: "pipe" });
  run(command, "web.png", "copy.png", "--iters", "0", "--force", "--quiet");
  const part = (file: string, pixels: boolean) =>
    chunksOf(read(file)).filter(([type]) => (type === "IDAT") === pixels);
  assert.deepEqual(part("web.png", false), part("native.png", false), line);
  assert.ok(pngOf(part("copy.png", true)).equals(pngOf(part("native.png", true))), line);
}

async function refusal(name: string) {
  await offer([name]);
  return page.evaluate(
    (name) =>
      harness.open(name).then(
        () => "",
        (error) => error.message,
      ),
    name,
  );
}

before(async () => {
  for (const name of ["small", "heart", "halo", "sketch", "chelsea"]) {
    copyFileSync(join(root, "data", `${name}.png`), join(folder, `${name}.png`));
  }
  browser = await launch();
  page = await openHarness(browser, folder);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

test("every form of PNG gives the command's samples and chunks", async () => {
  const depths = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
  for (const [colour, depth] of Object.entries(depths).flatMap(([c, all]) =>
    all.map((d) => [+c, d] as const),
  )) {
    const palette: Chunks = colour === 3 ? [["PLTE", noise(3 * Math.min(2 ** depth, 200), 1)]] : [];
    const clear = [Buffer.of(0, 1), null, Buffer.of(0, 1, 0, 2, 0, 3), Buffer.of(0, 90)][colour];
    await assertSameAsCommand(write("in.png", noisyChunks(colour, depth, 0, palette)), STREAKS);
    const extra: Chunks = clear ? [...palette, ["tRNS", clear]] : palette;
    await assertSameAsCommand(write("in.png", noisyChunks(colour, depth, 1, extra)), {
      iters: "40",
    });
  }
  await assertSameAsCommand(write("in.png", noisyChunks(0, 8, 0, [["sBIT", Buffer.of(5)]])), {
    shape: "heart.png",
    fit: "yes",
  });
  const apple = noisyChunks(6, 8, 0).map(([type, data]): Chunks[0] => [
    type,
    type === "IDAT" ? data.subarray(2, -4) : data,
  ]);
  await assertSameAsCommand(write("in.png", [["CgBI", words(0x50002006)], ...apple]), STREAKS);
});

test("a PNG is turned upright, and keeps its colour chunks and density", async () => {
  const density: Chunks[0] = ["pHYs", Buffer.concat([words(100, 200), Buffer.of(1)])];
  for (let orientation = 1; orientation <= 8; orientation++) {
    const extra: Chunks = [...P3, ["gAMA", words(45455)], density, ["eXIf", exifOf(orientation)]];
    await assertSameAsCommand(write("in.png", noisyChunks(2, 8, 0, extra)), STREAKS);
    const { 0: [, size] = [] } = chunksOf(read("web.png"));
    assert.equal(size?.readUInt32BE(0), orientation > 4 ? 19 : 27);
  }
  const text = deflateSync(`\nexif\n28\n${exifOf(6).toString("hex")}\n`);
  const raw: Chunks = [["zTXt", Buffer.concat([Buffer.from("Raw profile type exif\0\0"), text])]];
  await assertSameAsCommand(write("in.png", noisyChunks(2, 8, 0, raw)), STREAKS);
});

const suite = process.env.PIXSORT_PNGSUITE;
test("PngSuite is read, or refused, as the command does", {
  skip: !suite && "PIXSORT_PNGSUITE is not set",
}, async () => {
  const names = readdirSync(suite ?? "").filter((name) => name.endsWith(".png"));
  assert.ok(names.length > 150);
  for (const name of names) {
    write(name, readFileSync(join(suite ?? "", name)));
    // The names of its damaged files begin with x.
    const probe = [name, "/dev/null", "--iters", "0"];
    if (name.startsWith("x") && spawnSync(command, probe, { cwd: folder }).status)
      assert.match(await refusal(name), /damaged/, name);
    else await assertSameAsCommand(name, STREAKS);
  }
});

test("the options' pictures, several steps and odd names give the command's result", async () => {
  const odd = write('-it\'s $(a) "b".png', read("small.png"));
  await assertSameAsCommand(odd, {
    mask: "heart.png",
    "invert-mask": "yes",
    radius: "5%:1",
    iters: "30",
  });
  await assertSameAsCommand(write("a b.png", read("small.png")), {
    streak: "-30",
    by: odd,
    fade: "halo.png",
    reverse: "no",
  });
  await assertSameAsCommand(
    "small.png",
    { block: "8", scale: "2" },
    { streak: "rays", "break-at": "heart.png" },
  );
  await assertSameAsCommand(write("again.png", read("web.png")), STREAKS);
});

test("a guide or a target is put in the input's colour space, as by the command", async () => {
  const swapped = words(31270, 32900, 30000, 60000, 64000, 33000, 15000, 6000);
  const spaces: Chunks[] = [
    P3,
    [["cICP", Buffer.of(9, 4, 0, 1)]],
    [["cHRM", swapped]],
    [["gAMA", words(100000)]],
    [],
  ];
  const forms = [noisyChunks(2, 8, 0), noisyChunks(6, 16, 0), noisyChunks(0, 8, 0)];
  for (const [i, form] of forms.entries()) {
    for (const [j, space] of spaces.entries()) {
      const other = tagged(
        write("plain.png", form),
        "other.png",
        spaces[(i + j + 1) % spaces.length] ?? [],
      );
      const input = tagged(
        j === 1 ? write("deep.png", noisyChunks(2, 16, 0)) : "small.png",
        "in.png",
        space,
      );
      await assertSameAsCommand(input, { [i ? "guide" : "target"]: other, iters: "30" });
    }
  }
});

test("a painted picture's PNG gives the command the same result", async () => {
  await offer(["small.png"]);
  const [mask, result] = await page.evaluate(async () => {
    const { engine, open, base64 } = harness;
    const pixels = new ImageData(
      new Uint8ClampedArray(4 * 40 * 30).map((_, i) => i / 16),
      40,
    );
    const fade = await engine.fromPixels(pixels, "fade.png");
    const saved = await engine.save(await open("small.png"), { streak: "rows", fade });
    return Promise.all([base64(await engine.toPng(fade)), base64(saved)]);
  });
  write("fade.png", Buffer.from(mask, "base64"));
  write("painted.png", Buffer.from(result, "base64"));
  const replay = spawnSync(
    command,
    ["small.png", "-", "--recipe", "painted.png", "--fade", "fade.png"],
    { cwd: folder },
  );
  assert.equal(`${replay.stderr}`, "");
  const pixels = (name: string) => run("convert", name, "rgba:-");
  assert.ok(pixels(write("replayed.png", replay.stdout)).equals(pixels("painted.png")));
});

test("a recipe is restored, even 1.1.0's, and a stranger's is refused", async () => {
  const stored = ["1.1.0-mask.png", "1.1.0-streak.png"].map((name) =>
    write(name, readFileSync(join(root, "tests/cli/stored", name))),
  );
  await save("small.png", [
    { shuffle: "yes", iters: "0" },
    { streak: "flow", mask: "heart.png" },
  ]);
  const foreign = tagged("small.png", "foreign.png", [
    ["tEXt", Buffer.from("Software\0pixsort 1.2.0 --mask /a/file.png")],
  ]);
  const names = [...stored, "web.png", foreign, "heart.png"];
  await offer(names);
  const [mask, streak, own, refused, heart] = await page.evaluate(
    (names) => Promise.all(names.map(harness.open)),
    names,
  );
  assert.deepEqual(mask?.steps[0]?.pictures, { mask: "FILE" });
  assert.equal(streak?.steps[0]?.options.by, "lightness");
  assert.deepEqual(own?.steps, [
    { options: { shuffle: "yes", iters: "0", seed: "0" }, pictures: {} },
    { options: { streak: "flow", by: "luma", seed: "0" }, pictures: { mask: heart?.hash } },
  ]);
  assert.deepEqual(refused?.steps, []);
  assert.match(refused?.warning ?? "", /recipe cannot be used/);
});

test("other formats come upright, with their colours and density", async () => {
  run("convert", "small.png", "-crop", "60x40+0+0", "+repage", "-modulate", "100,300", "vivid.png");
  tagged("vivid.png", "p3.png", P3);
  const lossless = ["-define", "webp:lossless=true"];
  run("convert", "p3.png", "-sampling-factor", "1x1", "p3.jpg");
  run("convert", "p3.png", "-strip", "-sampling-factor", "1x1", "plain.jpg");
  run("convert", "plain.jpg", "-colorspace", "gray", "grey.jpg");
  run("convert", "p3.jpg", "-units", "PixelsPerInch", "-density", "300x150", "dense.jpg");
  run("convert", "p3.png", ...lossless, "p3.webp");
  run("convert", "p3.png", "-strip", ...lossless, "plain.webp");
  const exif = (tiff: Buffer) => Buffer.concat([Buffer.from("Exif\0\0"), tiff]);
  const cutProfile = Buffer.concat([
    Buffer.from("ICC_PROFILE\0\x01\x01"),
    displayP3().slice(0, 200),
  ]);
  const webp = Buffer.concat([read("p3.webp"), Buffer.from("EXIF\x1c\0\0\0"), exifOf(6)]);
  webp.writeUInt32LE(webp.length - 8, 4);
  webp[20] = (webp[20] ?? 0) | 8; // VP8X's flag for EXIF
  const names = [
    write("turned.jpg", withSegments(read("dense.jpg"), 0xe1, exif(exifOf(6)))),
    write("camera.jpg", withSegments(read("plain.jpg"), 0xe1, exif(CAMERA_EXIF))),
    write("cut-profile.jpg", withSegments(read("plain.jpg"), 0xe2, cutProfile)),
    write("turned.webp", webp),
    "grey.jpg",
    "plain.webp",
  ];
  const forms = (name: string) =>
    chunksOf(read(name))
      .filter(([type]) => /IHDR|iCCP|pHYs/.test(type))
      .map(([type, data]) => (type === "iCCP" ? type : data.toString("hex")));
  write("p3.icc", Buffer.from(displayP3()));
  const colours = (name: string) => run("convert", name, "-profile", "p3.icc", "rgb:-");
  for (const name of names) {
    await save(name, [{ iters: "0" }]);
    run(command, name, "native.png", "--iters", "0", "--force", "--quiet");
    assert.deepEqual(forms("web.png"), forms("native.png"), name);
    const native = colours("native.png");
    assert.ok(
      colours("web.png").every((value, i) => Math.abs(value - (native[i] ?? 0)) <= 2),
      name,
    );
  }
});

test("a damaged file, or one past the limit, is refused", async () => {
  const good = noisyChunks(2, 8, 0);
  const data = (rows: Buffer): Chunks => [header(2, 1), ["IDAT", rows], END];
  run("convert", "chelsea.png", "whole.jpg");
  const hugeJpeg = Buffer.from(read("whole.jpg"));
  hugeJpeg.writeUInt32BE(0xf000f000, hugeJpeg.indexOf(Buffer.of(0xff, 0xc0)) + 5);
  run("convert", "small.png", "still.gif");
  for (const name of ["moving.gif", "moving.webp"])
    run("convert", "small.png", "(", "+clone", "-flip", ")", name);
  const cases: [Chunks | Buffer, RegExp][] = [
    [pngOf(good).subarray(0, 500), /cut short/],
    [pngOf(good).fill(0, 300, 310), /checksum/],
    [data(deflateSync(Buffer.alloc(6))), /falls short/],
    [data(deflateSync(Buffer.alloc(7)).subarray(0, -2)), /compressed data/],
    [data(deflateSync(Buffer.alloc(1 << 24))), /compressed data/],
    [data(deflateSync(Buffer.alloc(7, 5))), /unknown filter/],
    [[header(11000, 11000), ...good.slice(1)], /falls short/],
    [[header(12000, 12000)], /12000 × 12000, past the limit/],
    [[header(65536, 1)], /past the limit/],
    [noisyChunks(2, 8, 0, [["acTL", words(2, 0)]]), /animated/],
    [read("moving.gif"), /animated/],
    [read("moving.webp"), /animated/],
    [read("still.gif"), /^$/],
    [hugeJpeg, /past the limit/],
    [withSegments(hugeJpeg, 0xe5, ...Array(20).fill(Buffer.alloc(65000))), /past the limit/],
    [read("whole.jpg").subarray(0, 9000), /damaged/],
    [Buffer.from("words"), /not a picture/],
    [Buffer.of(), /not a picture/],
  ];
  for (const [i, [file, message]] of cases.entries())
    assert.match(await refusal(write(`bad${i}`, file)), message);
  await assertSameAsCommand(
    write("in.png", data(Buffer.concat([deflateSync(Buffer.alloc(9)), Buffer.of(1, 2)]))),
    STREAKS,
  );
});

test("options are checked in the library's words", async () => {
  const [wrong, apart, streaks] = await page.evaluate(() =>
    ([{ radius: "0" }, { streak: "rows", radius: "3" }, { streak: "rows" }] as Texts[]).map(
      (recipe) => {
        const { error, allowed } = harness.engine.check(recipe);
        return { error, allowed: [...allowed] };
      },
    ),
  );
  assert.match(wrong?.error ?? "", /^--radius .*\.$/);
  assert.match(apart?.error ?? "", /--radius.*--streak|--streak.*--radius/);
  assert.equal(streaks?.error, null);
  assert.ok(streaks?.allowed.includes("threshold") && !streaks.allowed.includes("radius"));
});

test("previews scale their lengths, and the views agree with the result", async () => {
  await offer(["chelsea.png"]);
  const found = await page.evaluate(async () => {
    const { engine, open, pixels } = harness;
    const picture = await open("chelsea.png");
    const view = { side: 200 };
    const render = async (recipe: Texts) =>
      pixels((await engine.render(picture, recipe, view)).image);
    const recipe = { streak: "rows", threshold: "0.5:1" };
    const [before, sorted] = [pixels(await engine.show(picture, view)), await render(recipe)];
    const free = pixels(await engine.selection(picture, recipe, view));
    const travel = await engine.travel(picture, recipe, view);
    const ends = [
      `${pixels(await travel.frame(0))}` === `${before}`,
      `${pixels(await travel.frame(1))}` === `${sorted}`,
    ];
    travel.close();
    const inPixels = await render({
      streak: "rows",
      "max-length": `${Math.round(picture.width / 10)}`,
    });
    const sum = (counts: Iterable<number>) => [...counts].reduce((a, b) => a + b);
    const counts = await engine.histogram(picture, recipe);
    const rough: number[] = [];
    const { image } = await engine.render(
      picture,
      { iters: "20" },
      { side: 450, onRough: (one) => rough.push(one.width) },
    );
    return {
      ends,
      widths: [...rough, image.width],
      moved: sorted.some((value, i) => value !== before[i]),
      strayed: sorted.some((value, i) => value !== before[i] && !free[i]),
      scaled: `${inPixels}` === `${await render({ streak: "rows", "max-length": "10%" })}`,
      agrees: Math.abs(sum(counts.slice(128)) / sum(counts) - sum(free) / 255 / free.length) < 0.02,
    };
  });
  assert.deepEqual(found, {
    ends: [true, true],
    widths: [233, 450],
    moved: true,
    strayed: false,
    scaled: true,
    agrees: true,
  });
});

test("a cancelled run frees its worker, and thumbnails wait for the preview", async () => {
  await offer(["chelsea.png"]);
  const events = await page.evaluate(async () => {
    const { engine, open } = harness;
    const picture = await open("chelsea.png");
    const events: string[] = [];
    const note = (name: string, work: Promise<unknown>) =>
      work.then(
        () => events.push(name),
        (error) => events.push(`${name}: ${error.name}`),
      );
    // There are more of these than may be ending at once, and none would end by itself.
    for (let i = 0; i < 4; i++) {
      const stop = new AbortController();
      const work = {
        signal: stop.signal,
        onProgress: (share: number) => share > 0 && stop.abort(),
      };
      await note("endless", engine.save(picture, { radius: "3", iters: "1000000000" }, work));
    }
    await Promise.all([
      note("thumbnail", engine.render(picture, { streak: "rows" }, { side: 16, background: true })),
      note("preview", engine.render(picture, { effort: "fast" })),
    ]);
    return events;
  });
  assert.deepEqual(events, [...Array(4).fill("endless: AbortError"), "preview", "thumbnail"]);
});

test("a worker that traps or dies gives a message, and the picture can still be used", async () => {
  await offer(["small.png"]);
  const picture = await page.evaluateHandle(() => harness.open("small.png"));
  const attempt = () =>
    picture.evaluate((one) =>
      harness.engine.render(one, { streak: "rows" }).then(
        () => "",
        (error) => error.message,
      ),
    );
  const faults = {
    "The sort failed":
      "createImageBitmap = () => { throw new WebAssembly.RuntimeError('unreachable') }",
    "stopped unexpectedly":
      "createImageBitmap = () => new Promise(() => reportError(new Error('dead')))",
  };
  for (const [message, fault] of Object.entries(faults)) {
    const workers = page.workers();
    await Promise.allSettled(workers.map((worker) => worker.evaluate(fault)));
    assert.match(await attempt(), new RegExp(message));
    for (const _ of workers) await attempt();
    assert.equal(await attempt(), "");
  }
});

test("24 megapixels save, or say that memory is short and lose nothing", async () => {
  run("convert", "chelsea.png", "-sample", "6000x4000!", "-quality", "11", "large.png");
  await assertSameAsCommand("large.png", { streak: "rows" });

  const small = await launch("--js-flags=--wasm-max-mem-pages=2400"); // 150 MiB
  try {
    const cramped = await openHarness(small, folder);
    await offer(["large.png"], cramped);
    const [message, width] = await cramped.evaluate(async () => {
      const picture = await harness.open("large.png");
      const message = await harness.engine.save(picture, {}).catch((error) => error.message);
      return [message, (await harness.engine.render(picture, {}, { side: 100 })).image.width];
    });
    assert.match(message, /not enough memory/);
    assert.equal(width, 100);
  } finally {
    await small.close();
  }
});
