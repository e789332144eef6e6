import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createClient } from "@libsql/client";
import type { Locator } from "@playwright/test";
import { newEvent } from "@/lib/core/events/events";
import { DAY_MS, iso } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { type LocalAuthority, startLocalAuthority } from "@/testing/fakes/fake-timestamp-authority";
import { seriousViolations } from "./support/axe";
import { scratchDir } from "./support/cli";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

const dataDir = scratchDir();
let server: TestServer;
let authority: LocalAuthority;
let page: Page;
let agentKey: string;
let decision: { id: string; receipt: { seq: number; hash: string } };
const browserErrors: string[] = [];

test.describe.configure({ mode: "serial" });

const section = (name: string) => page.getByRole("region", { name, exact: true });

async function post(path: string, body: object) {
  const response = await fetch(`${server.url}/api/v1/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${agentKey}`, "content-type": "application/json" },
    body: JSON.stringify({ account: "main", ...body }),
  });
  expect(response.status).toBe(200);
  return response.json();
}

async function buy(requestId: string) {
  const action = { type: "order", symbol: "ACME", side: "buy", qty: 1 };
  return post("decisions", { snapshotId: (await post("snapshots", {})).id, requestId, action, rationale: "A breakout" });
}

async function save(control: Locator): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  const file = join(dataDir, download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

async function verifyNow(kept = "") {
  await section("Verify the log").getByRole("textbox").fill(kept);
  await page.getByRole("button", { name: "Verify now" }).click();
}

async function editDatabase(sql: string) {
  const client = createClient({ url: `file:${join(dataDir, "countersign.db")}` });
  await client.executeMultiple(`PRAGMA busy_timeout = 5000; ${sql}`).finally(() => client.close());
}

/** Only a day that has ended is sealed and stamped. */
async function beginLogYesterday() {
  const clock = { nowMs: () => Date.now() - DAY_MS };
  const location = join(dataDir, "countersign.db");
  const desk = await openDesk({ location, clock, publicUrl: () => "", onError: console.error });
  await desk.store.append([newEvent("timestamping.set", iso(clock.nowMs()), { authority: null, by: "test" })]);
  await desk.close();
}

test.beforeAll(async ({ browser }) => {
  await beginLogYesterday();
  [server, authority] = await Promise.all([startServer({ dataDir }), startLocalAuthority()]);
  const mandate = join(dataDir, "mandate.yaml");
  await writeFile(mandate, "symbols: [ACME]\nmaxPositionQty: 10\n");
  await server.cli("paper", "quote", "ACME", "--bid", "100", "--ask", "100");
  await server.cli("account", "add", "main", "--venue", "paper", "--cash", "5000", "--mandate", mandate);
  agentKey = (await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "main")).key;
  decision = await buy("first");
  page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => browserErrors.push(error.message));
  await signIn(page, server);
  await page.goto(`${server.url}/audit`);
});

test.afterEach(() => expect(browserErrors).toEqual([]));
test.afterAll(async () => {
  await page?.close();
  await server.stop();
  authority.close();
  await rm(dataDir, { recursive: true, force: true });
});

test("the log verifies against a kept receipt, and not against one that it no longer reaches", async () => {
  await page.goto(`${server.url}/audit`);
  await verifyNow("not JSON");
  await expect(section("Verify the log").getByRole("alert")).toContainText("Line 1: expected a receipt or a checkpoint");
  await verifyNow(JSON.stringify({ ...decision.receipt, seq: 9999 }));
  await expect(section("Verify the log").getByRole("alert")).toContainText("The end of the log was cut off");
  await verifyNow(JSON.stringify(decision.receipt));
  await expect(section("Verify the log")).toContainText(/Verified\. \d+ events checked/);
});

test("an export made after a rotation verifies with the key and the checkpoint saved before it", async () => {
  await page.getByRole("button", { name: "Sign now" }).click();
  await expect(section("Latest checkpoints").getByRole("link")).toHaveCount(2);
  const checkpoint = await save(section("Latest checkpoints").getByRole("link").first());
  const key = await save(section("Signing keys").getByRole("link"));
  await page.getByRole("button", { name: "Rotate", exact: true }).click();
  await page.getByRole("button", { name: "Rotate the key" }).click();
  await expect(section("Signing keys")).toContainText("Retired");
  const file = await save(section("Export").getByRole("button", { name: "Download" }));
  expect(await server.cli("audit", "verify", file, "--key", key, "--checkpoint", checkpoint)).toMatchObject({ verified: true });
});

test("checkpoints reach a folder that is added on the page", async () => {
  const folder = join(dataDir, "published");
  await page.getByRole("button", { name: "Add a place" }).click();
  await page.getByLabel("Folder or URL").fill(folder);
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(section("Publishing")).toContainText("Up to date");
  await expect.poll(async () => (await readdir(folder)).length).toBeGreaterThan(0);
});

test("with the authority down, trading goes on and the page shows the backlog until it is back", async () => {
  const answer = authority.answer;
  authority.answer = (_query, response) => void response.writeHead(503).end();
  await server.cli("audit", "timestamps", "on", "--url", authority.url, "--certificate", authority.path("root.pem"));
  await expect(section("Timestamps")).toContainText("Retrying");
  await expect(section("Timestamps")).toContainText(/Backlog\d days?, from \d{4}-/);
  expect(await buy("while-down")).toMatchObject({ verdict: "allowed" });
  authority.answer = answer;
  await page.getByRole("button", { name: "Try now" }).click();
  await expect(section("Timestamps")).toContainText("BacklogNone");
});

test("the venue's fills are set against the log", async () => {
  await page.getByRole("button", { name: "Compare main" }).click();
  await expect(section("Completeness")).toContainText("has its decision. It lists 2 fills");
  expect(await seriousViolations(page)).toEqual([]);
});

test("a trace is marked verified, and gives a bundle that verifies and a fixture", async () => {
  await page.goto(`${server.url}/decisions/${decision.id}`);
  await expect(page.getByText("Verified", { exact: true })).toBeVisible();
  const bundle = await save(page.getByRole("link", { name: "Evidence bundle" }));
  expect(await server.cli("audit", "verify", bundle)).toMatchObject({ verified: true });
  const fixture = await readFile(await save(page.getByRole("button", { name: "Save as fixture" })), "utf8");
  expect(fixture).toContain("allowed");
  expect(fixture).not.toContain("ACME");
});

test("an edited row, and then an edited event, turn the mark red", async () => {
  await editDatabase(`UPDATE decisions SET verdict = 'rejected' WHERE id = '${decision.id}'`);
  await page.reload();
  await expect(page.getByText("Not verified", { exact: true })).toBeVisible();
  await expect(page.getByText("A view differs from the log")).toBeVisible();

  await editDatabase("DROP TRIGGER events_refuse_update; UPDATE events SET body = replace(body, 'A breakout', 'A hedge')");
  await page.reload();
  await expect(page.getByText(/An event was changed, at event \d+/)).toBeVisible();
  await page.goto(`${server.url}/audit`);
  await verifyNow();
  await expect(section("Verify the log").getByRole("alert")).toContainText("An event was changed");
});

test("a reviewer limited to another account can neither verify the log nor export this one", async () => {
  await server.cli("account", "add", "other", "--venue", "paper", "--cash", "1", "--mandate", join(dataDir, "mandate.yaml"));
  await signInAs(page, server, "reviewer", ["other"]);
  await page.goto(`${server.url}/audit`);
  const file = await readFile(await save(section("Export").getByRole("button", { name: "Download" })), "utf8");
  expect(file).toContain('"account":"other"');
  expect(file).not.toContain('"account":"main"');
  await expect(page.getByRole("button", { name: /Verify now|Rotate|Add a place/ })).toHaveCount(0);
  expect((await page.request.get(`${server.url}/audit/download?workspace=own&account=main`)).status()).toBe(403);
});
