// Writes the whole app as one HTML file: tsx bundle.ts PIXSORT.WASM OUTPUT.HTML

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundler.ts";

const here = dirname(fileURLToPath(import.meta.url));
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

/** Of each npm package that went in, with where its source is, as the MPL asks. */
function licences(inputs: string[]): string[] {
  const folders = inputs
    .filter(existsSync)
    .flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(folders)].sort().map((folder) => {
    const { name, version, repository } = JSON.parse(read(folder, "package.json"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name} ${version}, unchanged from ${repository.url ?? repository}\n\n${read(folder, file)}`;
  });
}

const digest = (text: string): string =>
  `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const [wasm, output] = process.argv.slice(2);
if (!wasm || !output) throw new Error("usage: bundle.ts PIXSORT.WASM OUTPUT.HTML");
const { script, style, inputs } = await bundle(join(here, "page/main.ts"), wasm, "esm");
// esbuild escapes a closing tag, but this would also change how a browser finds the script's end.
if (/<!--[\s\S]*<script/i.test(script)) throw new Error("the script cannot be inlined");

const own = [`pixsort\n\n${read(here, "../../LICENSE")}`, read(here, "engine/NOTICES.txt")];
const notices = [...own, ...licences(inputs)].join("\n\n");
const parts: Record<string, string> = {
  POLICY: [
    "default-src 'none'",
    `script-src ${digest(script)} 'wasm-unsafe-eval'`,
    `style-src ${digest(style)}`,
    "worker-src blob:",
    "font-src data:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; "),
  STYLE: `<style>${style}</style>`,
  SCRIPT: `<script type="module">${script}</script>`,
  LICENCES: notices.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
const page = read(here, "page/index.html").replace(
  /(?:<!-- )?@([A-Z]+)@(?: -->)?/g,
  (_, name: string) => parts[name] ?? "",
);
mkdirSync(dirname(output), { recursive: true });
writeFileSync(output, page);
