// Stands in for the command under tests/pins/run, with the library in WebAssembly. It reads only
// the forms of file that the pins use.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Library } from "../engine/library.ts";
import { readPng } from "../engine/png-read.ts";
import { writePng } from "../engine/png-write.ts";
import type { Raster } from "../engine/raster.ts";

const SWITCHES = /^(shuffle|reverse|fit|invert-fade|dither|sequence|bounce|unique)$/;
const MISSING = ["", "-9999"];

const [wasm = "", ...words] = process.argv.slice(2);
const options: Record<string, string> = {};
const files: string[] = [];
for (let word = words.shift(); word; word = words.shift()) {
  const name = word.slice(2);
  if (!word.startsWith("--")) files.push(word);
  else options[name] = SWITCHES.test(name) ? "yes" : (words.shift() ?? "");
}
const library = await Library.load(await WebAssembly.compile(readFileSync(wasm)));
const linesOf = (path: string) => readFileSync(path, "utf8").trim().split("\n");

function read(path: string) {
  if (path.endsWith(".png")) return library.picture(readPng(readFileSync(path)).raster);
  if (path.endsWith(".hex")) {
    const samples = Buffer.from(linesOf(path).join(""), "hex");
    const width = Number(options.columns ?? Math.sqrt(samples.length / 3));
    const height = samples.length / 3 / width;
    return library.picture({ width, height, channels: 3, depth: 8, samples });
  }
  const [, last] = options.channels?.split("-") ?? [];
  const rows = linesOf(path).map((line) =>
    line.split(",").slice(1, last ? Number(last) : undefined),
  );
  const values = Float32Array.from(rows.flat(), (cell) => (MISSING.includes(cell) ? NaN : +cell));
  return library.table(values, values.length / rows.length);
}

function writeGrid(path: string, grid: ArrayLike<number>, columns: number, names: string[]) {
  const cells = Array.from(grid);
  const place = (item: number) =>
    `${Math.floor(cells.indexOf(item) / columns)},${cells.indexOf(item) % columns}`;
  writeFileSync(
    path,
    `label,row,column\n${names.map((name, i) => `${name},${place(i)}\n`).join("")}`,
  );
}

function write(path: string, raster: Raster) {
  const { samples, channels, width } = raster;
  if (path.endsWith(".png")) {
    writeFileSync(path, Buffer.concat(writePng({ raster, metadata: { chunks: {} } })));
  } else if (path.endsWith(".hex")) {
    const colours = Buffer.from(samples)
      .toString("hex")
      .match(new RegExp(`.{${2 * channels}}`, "g"));
    writeFileSync(path, colours?.map((colour) => `${colour.slice(0, 6)}\n`).join("") ?? "");
  } else {
    const names = linesOf(files[0] ?? "").map((line) => line.split(",")[0] ?? "");
    writeGrid(path, new Uint32Array(samples.buffer), width, names);
  }
}

let previous = 0;

async function sort(inputs: string[], output: string) {
  const recipe = library.recipe(options);
  for (const [name, path] of Object.entries(library.stepOf(recipe).pictures)) {
    library.must("pixsort_recipe_set_array", recipe, name, read(path));
  }
  if (inputs[0]?.endsWith(".hex")) library.must("pixsort_recipe_set", recipe, "columns", 0);
  const job = library.job(recipe, inputs.map(read));
  if (previous) library.must("pixsort_job_follow", job, previous);
  const film = options.animate ? library.film(job) : undefined;
  const origins = film?.origins ?? (await library.run(job, async () => true));
  for (const [i, frame] of film?.frames.entries() ?? []) {
    write(options.animate?.replace("%d", `${i}`) ?? "", frame);
  }
  if (options["sheet-list"]) {
    const { columns, rows } = library.facts(job);
    const grid = new Uint32Array(library.bytes(origins, 4 * columns * rows).slice().buffer);
    writeGrid(options["sheet-list"], grid, columns, inputs);
  }
  previous = library.draw(job, origins);
  write(output, library.raster(previous));
}

const folder = options["out-dir"];
if (folder) for (const file of files) await sort([file], join(folder, file));
else if (options.sheet) await sort(files, options.sheet);
else await sort(files.slice(0, -1), files.at(-1) ?? "");
