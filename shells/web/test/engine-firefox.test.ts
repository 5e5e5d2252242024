// The engine in Firefox, from a static host. Playwright cannot drive Debian's Firefox, so the page
// runs by itself and posts what it saves.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFile, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { adobeRgb } from "../engine/profiles.ts";
import { noisyChunks, pngOf, words } from "./engine-files.ts";
import { command, root, writeHarness } from "./engine-harness.ts";
import type { Texts } from "./engine-page.ts";

const CASES: [string, Texts][] = [
  ["deep.png", { effort: "fast" }],
  ["photo.jpg", { streak: "flow" }],
  ["photo.webp", { target: "linear.png" }],
];

async function inPage(cases: typeof CASES) {
  while (!globalThis.harness) await new Promise((resolve) => setTimeout(resolve, 10));
  const { engine, base64 } = harness;
  harness.open = async (name) => engine.open(await (await fetch(name)).blob(), name);
  const results: string[] = [];
  for (const [name, texts] of cases) {
    const [picture, recipe] = [await harness.open(name), await harness.recipe(texts)];
    await engine.render(picture, recipe, { side: 20 });
    await engine.selection(picture, recipe, { side: 20 });
    results.push(await base64(await engine.save(picture, recipe)));
  }
  return results;
}

test("Firefox saves the command's pixels", { timeout: 120_000 }, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "pixsort-firefox-"));
  const run = (program: string, values: string[], input?: Buffer) =>
    execFileSync(program, values, { cwd: folder, input });
  writeFileSync(join(folder, "deep.png"), pngOf(noisyChunks(6, 16, 1)));
  writeFileSync(join(folder, "linear.png"), pngOf(noisyChunks(2, 8, 0, [["gAMA", words(100000)]])));
  writeFileSync(join(folder, "small.png"), readFileSync(join(root, "data/small.png")));
  run("convert", ["small.png", "-strip", "photo.jpg"]);
  writeFileSync(join(folder, "adobe.icc"), adobeRgb());
  const tagged = ["-profile", "adobe.icc", "-define", "webp:lossless=true"];
  run("convert", ["photo.jpg", ...tagged, "photo.webp"]);
  const report = '(result) => fetch("/", { method: "POST", body: JSON.stringify(result) })';
  await writeHarness(folder, `(${inPage})(${JSON.stringify(CASES)}).catch(String).then(${report})`);

  const server = createServer(async (request, response) => {
    if (request.method === "POST" && request.url === "/")
      server.emit("result", await text(request));
    readFile(join(folder, basename(request.url ?? "")), (_, data) => response.end(data));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  // Firefox's own traffic ends at this server too.
  const proxy = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  const settings = Object.entries(proxy).map(
    ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});\n`,
  );
  mkdirSync(join(folder, "profile"));
  writeFileSync(
    join(folder, "profile/user.js"),
    `${settings.join("")}user_pref("network.dns.disabled", true);\n`,
  );
  const address = `http://127.0.0.1:${port}/harness.html`;
  const firefox = spawn(
    "firefox-esr",
    ["--headless", "--no-remote", "--profile", "profile", address],
    {
      cwd: folder,
      env: { ...process.env, HOME: folder },
      stdio: "ignore",
    },
  );
  const closed = once(firefox, "close");
  t.after(async () => {
    firefox.kill();
    server.close();
    server.closeAllConnections();
    await closed;
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  const results = JSON.parse((await once(server, "result"))[0]);
  assert.ok(Array.isArray(results), results);
  const pixels = (png: Buffer) => run("convert", ["png:-", "-depth", "16", "rgba:-"], png);
  for (const [i, [name, texts]] of CASES.entries()) {
    const flags = Object.entries(texts).flatMap(([option, value]) => [`--${option}`, value]);
    const native = run(command, [name, "-", ...flags]);
    assert.ok(pixels(Buffer.from(results[i], "base64")).equals(pixels(native)), name);
  }
});
