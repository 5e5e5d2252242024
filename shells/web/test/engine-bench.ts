// The page's speed in Chromium: npm run bench -- PHOTO.png, of about a megapixel. Each figure is
// the median, with the range. It reads PIXSORT and PIXSORT_HTML as the tests do.

import { execFileSync } from "node:child_process";
import { basename, resolve } from "node:path";
import { launch } from "./browser.ts";
import { command, openHarness } from "./engine-harness.ts";
import { Visit } from "./page-driver.ts";

const RUNS = 7;

if (!process.argv[2]) throw new Error("usage: npm run bench -- PHOTO.png");
const photo = resolve(process.env.INIT_CWD ?? "", process.argv[2]);

function report(name: string, times: number[]): number {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  const median = sorted[RUNS >> 1] ?? NaN;
  console.log(`${name}: ${median} ms (${sorted[0]} to ${sorted.at(-1)})`);
  return median;
}

/** From the key or the click that `act` makes, to the stage's drawing of a new image. */
async function timeAnswer(visit: Visit, act: () => Promise<void>): Promise<number> {
  await visit.stage();
  await visit.page.locator(".stale").first().waitFor({ state: "detached" });
  await visit.page.waitForTimeout(1500); // for the sharper preview that follows
  const answer = await visit.page.evaluateHandle(() => {
    const pen = CanvasRenderingContext2D.prototype;
    const { drawImage } = pen;
    let start = Infinity;
    for (const kind of ["keydown", "click"]) {
      addEventListener(kind, (event) => (start = Math.min(start, event.timeStamp)), true);
    }
    const time = new Promise<number>((resolve) => {
      pen.drawImage = function (this: CanvasRenderingContext2D, ...values: [CanvasImageSource]) {
        Reflect.apply(drawImage, this, values);
        const born = Reflect.get(values[0], "born");
        if (!this.canvas.closest(".stage") || !(born > start)) return;
        pen.drawImage = drawImage;
        resolve(performance.now() - start);
      };
    });
    return { time };
  });
  await act();
  return answer.evaluate(({ time }) => time);
}

const browser = await launch();
const visit = await Visit.start(browser);
await visit.page.evaluate(() => {
  // Marks each image with the time at which the page first takes it from a worker.
  const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data") ?? {};
  Object.defineProperty(MessageEvent.prototype, "data", {
    get() {
      const data = get?.call(this);
      if (data?.result?.image) data.result.image.born = performance.now();
      return data;
    },
  });
});
await visit.open(photo);
const [streaks, fields] = [[], []] as [number[], number[]];
for (let i = 0; i < RUNS; i++) {
  await visit.role("radio", "Streaks").click();
  await visit.role("slider", "Max length").focus();
  streaks.push(await timeAnswer(visit, () => visit.page.keyboard.press("ArrowLeft")));
  fields.push(await timeAnswer(visit, () => visit.role("radio", "Smooth field").click()));
}
report("a streak control is answered", streaks);
report("a first rough field shows", fields);

// Both read the PNG, sort it and write the result, in turn.
await visit.page.close();
const page = await openHarness(browser, visit.folder);
await page.setInputFiles("input", photo);
const [web, native] = [[], []] as [number[], number[]];
for (let i = 0; i < RUNS; i++) {
  let start = performance.now();
  await page.evaluate(
    async (name) => harness.engine.save(await harness.open(name), {}),
    basename(photo),
  );
  web.push(performance.now() - start);
  start = performance.now();
  execFileSync(command, [photo, visit.path("out.png"), "--device", "builtin"]);
  native.push(performance.now() - start);
}
const ratio = report("a full sort in the page", web) / report("in the command", native);
console.log(`the page takes ${ratio.toFixed(2)} times as long`);
await visit.end();
await browser.close();
