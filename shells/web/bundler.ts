// Bundles an entry point with its workers, the library and its pictures inside it.

import { resolve } from "node:path";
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
    loader: { ".wasm": "binary", ".png": "binary", ".woff2": "dataurl" },
    plugins: [embed],
  } satisfies BuildOptions;
  const { outputFiles, metafile } = await build(options);
  const text = (ending: string) => outputFiles.find((f) => f.path.endsWith(ending))?.text ?? "";
  inputs.push(...Object.keys(metafile.inputs).map((path) => resolve(path)));
  return { script: text(".js"), style: text(".css"), inputs };
}
