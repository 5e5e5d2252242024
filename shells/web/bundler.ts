// Bundles an entry point with its workers, the library and its pictures inside it.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { type BuildOptions, build, type Format, type Plugin } from "esbuild";

export interface Bundle {
  script: string;
  style: string;
  /** The absolute path of every file that went in. */
  inputs: string[];
}

export async function bundle(
  entry: string,
  wasm: string,
  format: Format = "iife",
): Promise<Bundle> {
  const inputs: string[] = [];
  const embed: Plugin = {
    name: "embed",
    setup(plugin) {
      plugin.onResolve({ filter: /^pixsort\.wasm$/ }, () => ({ path: resolve(wasm) }));
      // WebAssembly would be most of the page, and deflates to a third.
      plugin.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
        contents: `import { inflate } from "pako";
          const text = atob("${deflateSync(readFileSync(path), { level: 9 }).toString("base64")}");
          export default inflate(Uint8Array.from(text, (letter) => letter.charCodeAt(0)));`,
        resolveDir: fileURLToPath(new URL(".", import.meta.url)),
      }));
      plugin.onResolve({ filter: /^worker:/ }, ({ path, resolveDir }) => ({
        path: resolve(resolveDir, path.slice("worker:".length)),
        namespace: "worker",
      }));
      plugin.onLoad({ filter: /./, namespace: "worker" }, async ({ path }) => {
        const worker = await bundle(path, wasm);
        inputs.push(...worker.inputs);
        return { contents: worker.script, loader: "text" };
      });
    },
  };
  const options = {
    entryPoints: [entry],
    outdir: "out",
    bundle: true,
    format,
    minify: true,
    write: false,
    metafile: true,
    legalComments: "none",
    target: ["chrome111", "firefox115", "safari16.4"],
    loader: { ".jpg": "binary", ".png": "binary", ".woff2": "dataurl" },
    plugins: [embed],
  } satisfies BuildOptions;
  const { outputFiles, metafile } = await build(options);
  const text = (ending: string) => outputFiles.find((f) => f.path.endsWith(ending))?.text ?? "";
  inputs.push(...Object.keys(metafile.inputs).map((path) => resolve(path)));
  return { script: text(".js"), style: text(".css"), inputs };
}
