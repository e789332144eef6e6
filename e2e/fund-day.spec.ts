import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signInAs } from "./support/users";

const MANDATE = "symbols: [ACME]\nmaxQuoteAgeSeconds: 3600\napprovalNotional: 1500\nsecondApprovalNotional: 2000\n";

let server: TestServer;
const keys = new Map<string, string>();

async function call(account: string, path: string, body?: object) {
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    headers: { authorization: `Bearer ${keys.get(account)}`, "content-type": "application/json" },
    ...(body && { method: "POST", body: JSON.stringify({ account, ...body }) }),
  });
  return response.json();
}

async function buy(account: string, qty: number) {
  const { id: snapshotId } = await call(account, "snapshots", {});
  const action = { type: "order", symbol: "ACME", side: "buy", qty };
  return call(account, "decisions", { snapshotId, requestId: `buy-${qty}`, action });
}

test.beforeAll(async () => {
  server = await startServer();
  const [mandate, limits] = [join(server.dataDir, "mandate.yaml"), join(server.dataDir, "limits.yaml")];
  await writeFile(mandate, MANDATE);
  await writeFile(limits, "maxGrossExposure: 5000\nmaxAssetExposure: { ACME: 3500 }\nmaxDailyLoss: 400\n");
  await server.cli("paper", "quote", "ACME", "--bid", "100", "--ask", "100");
  for (const account of ["alpha", "beta"]) {
    await server.cli("account", "add", account, "--venue", "paper", "--cash", "10000", "--mandate", mandate);
    keys.set(account, (await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", account)).key);
  }
  await server.cli("group", "add", "fund", "--account", "alpha", "--account", "beta", "--limits", limits);
});
test.afterAll(() => server.stop());

test("two people approve an order, the group stops another, a flatten closes both members, and Activity says who did what", async ({
  page,
  browser,
}) => {
  test.setTimeout(120_000);
  const colleague = await (await browser.newContext()).newPage();
  const [first, second] = [await signInAs(page, server, "operator"), await signInAs(colleague, server, "operator")];
  expect((await buy("beta", 10)).verdict).toBe("allowed");

  const held = await buy("alpha", 20);
  await page.goto(`${server.url}/approvals/${held.id}`);
  await page.getByRole("button", { name: "Approve, first of two" }).click();
  await expect(page.getByText("You have, so it waits for someone else.")).toBeVisible();
  await colleague.goto(`${server.url}/approvals/${held.id}`);
  await colleague.getByRole("button", { name: /^Approve/ }).click();
  await expect.poll(async () => (await call("alpha", `decisions/${held.id}`)).order?.status).toBe("filled");

  const stopped = await buy("beta", 6);
  expect(stopped).toMatchObject({ verdict: "rejected", codes: ["group_asset_exposure"] });
  await page.goto(stopped.url);
  await expect(page.getByRole("row", { name: /group_asset_exposure/ })).toContainText(/600.*500.*Failed/);
  await expect(page.getByRole("row", { name: /^ACME, long/ })).toContainText(/3,000.*3,500.*500/);

  await colleague.goto(`${server.url}/fund/fund`);
  await colleague.getByRole("main").getByRole("button", { name: "Flatten", exact: true }).click();
  const dialog = colleague.getByRole("dialog");
  await expect(dialog.getByRole("listitem")).toHaveText([/20 ACME/, /10 ACME/]);
  await dialog.getByLabel("Note").fill("Out before the news");
  await dialog.getByRole("button", { name: "Flatten", exact: true }).click();
  await expect(dialog).toContainText("Nothing is left to close: 2 accounts are flat.");
  for (const account of keys.keys()) expect((await call(account, "snapshots", {})).positions).toEqual({});

  await page.goto(`${server.url}/activity?group=fund`);
  const rows = page.getByRole("region", { name: "Timeline" }).getByRole("listitem");
  const rowsWith = (...texts: (string | RegExp)[]) => texts.reduce((some, hasText) => some.filter({ hasText }), rows);
  await expect(rowsWith(/first/i, /approv/i, `by ${first}`)).toHaveCount(1);
  await expect(rowsWith(/approv/i, `by ${second}`)).toHaveCount(1);
  await expect(rowsWith("Rejected", "beta", "the group's limit on the asset")).toHaveCount(1);
  await expect(rowsWith(/flatten/i, "Out before the news", `by ${second}`)).toHaveCount(1);
  await expect(rowsWith("close ACME", "by the gate")).toHaveCount(2);
  await colleague.context().close();
});
