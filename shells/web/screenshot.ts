// Makes docs/images/web.jpg anew, from the page that scripts/package-web wrote.

import { join } from "node:path";
import { launch } from "./test/browser.ts";
import { root, Visit } from "./test/page-driver.ts";

const browser = await launch();
const visit = await Visit.start(browser, {
  viewport: { width: 1360, height: 860 },
  colorScheme: "dark",
  reducedMotion: "reduce",
});
await visit.page.locator(".stale").first().waitFor({ state: "detached" });
await visit.sharp();
await visit.page.screenshot({ path: join(root, "docs/images/web.jpg"), quality: 85 });
await visit.end();
await browser.close();
