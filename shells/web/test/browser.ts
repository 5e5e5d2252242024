import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

function onPath(program: string): string {
  for (const folder of (process.env.PATH ?? "").split(delimiter)) {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return join(folder, program);
    } catch {}
  }
  throw new Error(`${program} is not on PATH`);
}

export function launch(...flags: string[]): Promise<Browser> {
  return chromium.launch({
    executablePath: onPath("chromium"),
    args: ["--disable-quic", ...flags],
  });
}
