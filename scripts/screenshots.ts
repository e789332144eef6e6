// Makes docs/images/*.png from the demo. Run `npm run screenshots`.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { chromiumLaunchOptions } from "@/e2e/support/chromium";
import { runCliJson, scratchDir } from "@/e2e/support/cli";
import { startServer } from "@/e2e/support/server";
import { signIn } from "@/e2e/support/users";

const PAGES = { overview: "/", approvals: "/approvals", explorer: "/decisions", "why-not": "/why-not" };

async function save(page: Page, name: string): Promise<void> {
  await page.waitForLoadState("networkidle");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(import.meta.dirname, "../docs/images", `${name}.png`) });
}

const dataDir = scratchDir();
await runCliJson(dataDir, ["demo", "--seed", "1"]);
const server = await startServer({ dataDir });
const browser = await chromium.launch(chromiumLaunchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, deviceScaleFactor: 1.5 });
  await signIn(page, server);
  for (const [name, path] of Object.entries(PAGES)) {
    await page.goto(`${server.url}${path}`);
    await save(page, name);
  }

  await page.goto(`${server.url}/decisions?verdict=resized`);
  await page
    .getByRole("row", { name: /would pass its|model was thinking/ })
    .getByRole("link")
    .first()
    .click();
  await page.getByRole("region", { name: "Timeline" }).waitFor();
  await save(page, "trace");
} finally {
  await browser.close();
  await server.stop();
  await rm(dataDir, { recursive: true, force: true });
}
