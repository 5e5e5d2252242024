// Times a sheet's page in Chromium: tsx test/sheet-bench.ts PAGE [DEVICE_PIXEL_RATIO]
import { pathToFileURL } from "node:url";
import { launch } from "./browser.ts";

const [path = "sheet.html", ratio = "1"] = process.argv.slice(2);
const browser = await launch();
const page = await browser.newPage({
  viewport: { width: 1440, height: 900 },
  deviceScaleFactor: Number(ratio),
});
const settled = () => page.locator("canvas[aria-busy=false]").waitFor();
const now = async () => `${Math.round(await page.evaluate(() => performance.now()))} ms`;

/** Sends the stage a wheel's event in each frame, and prints the times between frames. */
async function time(name: string, frames: number, deltaX: number, deltaY: number): Promise<void> {
  const times = await page.evaluate(
    async ({ frames, ...delta }) => {
      const gaps: number[] = [];
      for (let last = await new Promise(requestAnimationFrame); gaps.length < frames; ) {
        const wheel = new WheelEvent("wheel", { clientX: 500, clientY: 400, ...delta });
        document.getElementById("stage")?.dispatchEvent(wheel);
        const next = await new Promise(requestAnimationFrame);
        gaps.push(next - last);
        last = next;
      }
      return gaps.sort((one, other) => one - other);
    },
    { frames, deltaX, deltaY },
  );
  const at = (share: number) => times[Math.floor(share * (frames - 1))]?.toFixed(1);
  console.log(`${name}: median ${at(0.5)} ms, 95% ${at(0.95)} ms, worst ${at(1)} ms`);
  await settled();
}

await page.goto(pathToFileURL(path).href, { waitUntil: "commit" });
await settled();
console.log(`sharp after ${await now()}`);
await page.waitForLoadState("load");
console.log(`loaded after ${await now()}`);
await time("zooming in", 120, 0, -8);
await time("panning", 200, 30, 0);
await time("zooming out", 120, 0, 8);
const searches = await page.evaluate(() =>
  ["1", "12", "123"].map((value) => {
    const start = performance.now();
    Object.assign(document.getElementById("query") ?? document, { value }).dispatchEvent(
      new Event("input"),
    );
    return Math.round(performance.now() - start);
  }),
);
console.log(`three keys of a search: ${searches.join(", ")} ms`);
await time("zooming in with matches", 120, 0, -8);
await browser.close();
