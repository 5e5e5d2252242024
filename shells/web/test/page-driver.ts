// Uses the page as a person would, from a file, and fails any test in which it makes a request.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const html = resolve(process.env.PIXSORT_HTML ?? join(root, "dist/pixsort.html"));

const PATIENCE_MS = 120_000;

/** By a decoder that is not ours. */
export const pixels = (path: string, form = "rgba64le"): Buffer =>
  execFileSync("ffmpeg", `-v error -i - -f rawvideo -pix_fmt ${form} -`.split(" "), {
    input: readFileSync(path),
    maxBuffer: 1 << 28,
  });

export class Visit {
  readonly folder = mkdtempSync(join(tmpdir(), "pixsort-page-"));
  /** Requests, uncaught errors, breaches of the page's policy, and alert boxes. */
  readonly mishaps: string[] = [];

  private constructor(readonly page: Page) {}

  static async start(browser: Browser, options: BrowserContextOptions = {}): Promise<Visit> {
    const context = await browser.newContext({
      viewport: { width: 1000, height: 700 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const visit = new Visit(await context.newPage());
    const { page, mishaps } = visit;
    const address = pathToFileURL(html).href;
    context.on("request", (request) => {
      if (request.url() !== address && !/^(blob|data):/.test(request.url()))
        mishaps.push(request.url());
    });
    page.on("pageerror", (error) => mishaps.push(String(error)));
    page.on("console", (line) => line.type() === "error" && mishaps.push(line.text()));
    page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
    await page.addInitScript(`{
      const { drawImage } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.drawImage = function (image, ...box) {
        if (this.canvas.closest(".stage")) enlargement = (box[2] * devicePixelRatio) / image.width;
        drawImage.call(this, image, ...box);
      };
    }`);
    await page.goto(address);
    await page.locator(".stage").waitFor();
    return visit;
  }

  async end(): Promise<void> {
    await this.page.context().close();
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.mishaps, []);
  }

  /** Runs a shell's line in the folder, where `pixsort` is the real command. */
  shell(line: string): string {
    const script = `set -eo pipefail; pixsort() { "$PIXSORT" "$@"; }; ${line}`;
    assert.ok(process.env.PIXSORT, "set PIXSORT to the command's path");
    const env = { ...process.env, PIXSORT: resolve(process.env.PIXSORT), DATA: join(root, "data") };
    return execFileSync("bash", ["-c", script], { cwd: this.folder, env, encoding: "utf8" });
  }

  path(name: string): string {
    return resolve(this.folder, name);
  }

  role(role: Parameters<Page["getByRole"]>[0], name: string): Locator {
    return this.page.getByRole(role, { name, exact: true });
  }

  press(name: string): Promise<void> {
    return this.role("button", name).click();
  }

  async choose(button: Locator, file: string): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), button.click()]);
    await chooser.setFiles(this.path(file));
  }

  shows(name: string): Promise<void> {
    return this.page
      .locator(".subject")
      .getByText(name, { exact: true })
      .waitFor({ state: "attached" });
  }

  async open(file: string): Promise<void> {
    await this.choose(this.role("button", "Open"), file);
    await this.shows(basename(file));
  }

  send(kind: "drop" | "paste", file: string, name: string = basename(file)): Promise<void> {
    const bytes = [...readFileSync(this.path(file))];
    return this.page.evaluate(
      ({ kind, bytes, name }) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(bytes)], name));
        const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        const event = kind === "drop" ? new DragEvent(kind, init) : new ClipboardEvent(kind, init);
        document.body.dispatchEvent(event);
      },
      { kind, bytes, name },
    );
  }

  /** As from the desktop, which can also bring folders. */
  async drop(...files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: files.map((file) => this.path(file)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  }

  async type(option: string, value: string): Promise<void> {
    await this.role("textbox", `${option} value`).fill(value);
    await this.page.keyboard.press("Enter");
  }

  /** Gives the path in the folder, where it has the name that the page gave it unless told. */
  async download(button: Locator, name?: string): Promise<string> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    const path = this.path(name ?? file.suggestedFilename());
    await file.saveAs(path);
    return path;
  }

  save(name = "from-page.png"): Promise<string> {
    return this.download(this.role("button", "Save"), name);
  }

  /** Copies it, and if asked, downloads the pictures that it reads. */
  async commandLine(withPictures = false): Promise<string> {
    await this.press("Command line");
    await this.press("Copy");
    await this.page.getByText("Copied", { exact: true }).waitFor();
    if (withPictures)
      for (const button of await this.role("button", "Download").all()) await this.download(button);
    await this.press("Close");
    await this.page.locator("dialog").waitFor({ state: "detached" });
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** What the stage shows, once it has caught up with the controls. */
  async stage(): Promise<string> {
    await this.page.locator(".stage progress").waitFor({ state: "detached" });
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    return this.page.locator(".stage canvas").evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const { data } = (canvas.getContext("2d") as CanvasRenderingContext2D).getImageData(
        0,
        0,
        width,
        height,
      );
      let hash = 0;
      for (const pixel of new Int32Array(data.buffer)) hash = (Math.imul(hash, 31) + pixel) | 0;
      return String(hash);
    });
  }

  /** Waits until the stage's image has a pixel for each of the screen's. */
  async sharp(): Promise<void> {
    await this.stage();
    await this.page.waitForFunction(() => Reflect.get(window, "enlargement") <= 1);
  }

  async until(holds: () => Promise<boolean>): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await holds())) assert.ok(Date.now() < deadline, `never true: ${holds}`);
  }

  /** Through points given as shares of the picture. */
  async drag(...points: [number, number][]): Promise<void> {
    const box = await this.page.locator(".backing").boundingBox();
    assert.ok(box);
    for (const [index, [x, y]] of points.entries()) {
      await this.page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps: 3 });
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }
}
