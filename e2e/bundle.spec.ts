import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { addAgent } from "./support/agent";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

const RATIONALE = "Breakout <b>above</b> the range & holding.";

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

async function resizedDecision(): Promise<string> {
  const post = await addAgent(server, "symbols: [ACME]\nmaxPositionQty: 10\nonBreach: resize\n");
  const snapshotId = await post("snapshots", {});
  const buy = (qty: number) => ({ type: "order", symbol: "ACME", side: "buy", qty });
  await post("decisions", { snapshotId, requestId: "first", action: buy(4) });
  return post("decisions", { snapshotId, requestId: "second", action: buy(10), rationale: RATIONALE });
}

test("a trace's bundle needs a sign-in, verifies, and reads offline on a phone without script", async ({ page, browser }) => {
  const id = await resizedDecision();
  expect((await fetch(`${server.url}/decisions/${id}/bundle`, { redirect: "manual" })).status).toBe(401);
  await signIn(page, server);
  expect((await page.request.get(`${server.url}/decisions/nothing/bundle`)).status()).toBe(404);

  await page.goto(`${server.url}/decisions/${id}`);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Evidence bundle" }).click(),
  ]);
  expect(download.suggestedFilename()).toBe(`decision-${id}.html`);
  const file = join(server.dataDir, "bundle.html");
  await download.saveAs(file);
  expect(await server.cli("audit", "verify", file)).toMatchObject({ verified: true });

  const offline = await browser.newPage({ offline: true, javaScriptEnabled: false, viewport: { width: 390, height: 800 } });
  await offline.goto(pathToFileURL(file).href);
  await expect(offline.getByText(RATIONALE, { exact: true }).first()).toBeVisible();
  await expect(offline.getByRole("row", { name: /position_quantity Failed 14 10/ })).toBeVisible();
  await expect(offline.getByRole("row", { name: "portfolio.cash 5000 4600" })).toBeVisible();
  expect(await offline.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await offline.close();
});
