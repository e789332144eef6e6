import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { DateTime } from "luxon";
import { COMMAND_LINE } from "@/lib/core/actor";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { halt, resume } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { scratchDir } from "./support/cli";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signInAs } from "./support/users";

const ZONE = "Asia/Kolkata";
const YESTERDAY = DateTime.now().setZone(ZONE).minus({ days: 1 }).toISODate();
const msAt = (clock: string): number => DateTime.fromISO(`${YESTERDAY}T${clock}`, { zone: ZONE }).toMillis();
const person = (name: string) => ({ ...COMMAND_LINE, name, person: name });
const rowsOf = (page: Page) => page.getByRole("region", { name: "Timeline" }).getByRole("listitem");

let server: TestServer;

// The day is played before the server starts, which would otherwise book the stop-out at once.
test.beforeAll(async () => {
  const dataDir = scratchDir();
  const clock = virtualClock(msAt("09:30"));
  const desk = await openDesk({ location: join(dataDir, "countersign.db"), clock, publicUrl: () => "" });
  const quote = (price: string) => desk.paper.setQuote({ symbol: "ACME", bid: price, ask: price });
  await quote("100");
  const accounts = ["alpha", "beta"];
  const mandate = mandateSchema.parse({ symbols: ["ACME"] });
  for (const id of accounts) await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "10000", mandate });
  await setGroup(desk.gate, COMMAND_LINE, groupChangeSchema.parse({ group: "fund", accounts, limits: {} }));
  const { id: snapshotId } = await takeSnapshot(desk.gate, COMMAND_LINE, { account: "alpha" });
  const action = { type: "order", symbol: "ACME", side: "buy", qty: 40, stopLoss: 95 };
  await propose(desk.gate, COMMAND_LINE, proposalSchema.parse({ account: "alpha", requestId: "entry", snapshotId, action }));
  clock.setMs(msAt("14:05"));
  await quote("90");
  clock.setMs(msAt("14:20"));
  await halt(desk.gate, person("ann@example.com"), { group: "fund", level: "pause", note: "=alpha fell <b>hard</b>" });
  clock.setMs(msAt("15:10"));
  await syncAll(desk.gate);
  await resume(desk.gate, person("bob@example.com"), { group: "fund", note: "Checked" });
  await desk.close();
  server = await startServer({ dataDir });
});
test.afterAll(async () => {
  await server.stop();
  await rm(server.dataDir, { recursive: true, force: true });
});

test("a reviewer finds what happened at 14:05, shares it and exports it", async ({ page, context, browser }) => {
  await signInAs(page, server, "reviewer");
  await context.addCookies([{ name: "countersign-zone", value: ZONE, url: server.url }]);
  await page.goto(`${server.url}/accounts/alpha`);
  await page.getByRole("navigation", { name: "Account" }).getByRole("link", { name: "Activity" }).click();
  await page.getByRole("button", { name: "Yesterday" }).click();
  await expect(page.getByLabel("From")).toHaveValue(`${YESTERDAY}T00:00`);
  await expect(rowsOf(page)).toContainText([/Resume.*Checked.*by bob@example\.com/, /Halt/, /Stop-out/, /Fill/, /Allowed/]);
  await expect(page.getByRole("region", { name: "Equity" })).toContainText(/9,600\.00.*−400\.00/);

  await page.getByLabel("Account or group").selectOption("group=fund");
  await page.getByLabel("From").fill(`${YESTERDAY}T14:00`);
  await page.getByLabel("Before").fill(`${YESTERDAY}T15:00`);
  await page.getByRole("button", { name: "Show", exact: true }).click();
  const hour = [/14:20:00.*Halt.*=alpha fell <b>hard<\/b>.*by ann@example\.com/, /14:05:00.*Stop-out.*alpha.*Net −400\.00/];
  await expect(rowsOf(page)).toHaveText(hour);
  const shared = page.url();

  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: /^CSV/ }).click()]);
  const lines = (await readFile(await download.path(), "utf8")).trim().split("\r\n");
  expect(lines).toEqual([
    expect.stringContaining('"summary","author","note"'),
    expect.stringContaining(`"ann@example.com","'=alpha fell <b>hard</b>"`),
    expect.stringContaining('"-400","USD"'),
  ]);

  await page.getByRole("button", { name: "Every kind" }).click();
  await page.getByLabel("Stop-outs and liquidations").check();
  await page.keyboard.press("Escape");
  await expect(rowsOf(page)).toHaveText(hour.slice(1));
  await rowsOf(page).getByRole("link", { name: "Trace" }).click();
  await expect(page.getByText("Asked to buy 40 ACME").first()).toBeVisible();

  // In another zone it is the same hour, and someone who has one member learns nothing of the other.
  const colleague = await (await browser.newContext()).newPage();
  await signInAs(colleague, server, "analyst");
  await colleague.goto(shared);
  await expect(rowsOf(colleague)).toHaveText([/08:50:00 UTC.*Halt/, /08:35:00 UTC.*Stop-out/]);
  await signInAs(colleague, server, "analyst", ["beta"]);
  await colleague.goto(shared);
  await expect(rowsOf(colleague)).toHaveText([/Halt.*by ann@example\.com/]);
  expect(await colleague.content()).not.toMatch(/alpha|9,?600/);
  await colleague.goto(`${server.url}/activity?kind=rumour`);
  await expect(colleague.getByText("kind: expected one or more of")).toBeVisible();
  await colleague.context().close();
});
