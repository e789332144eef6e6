import { join } from "node:path";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Desk } from "@/lib/gate/desk";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signInAs } from "./support/users";

const account = "main";
const AGENT: Actor = { name: "agent-1", role: "agent", accounts: [account] };

let server: TestServer;
let desk: Desk;
let page: Page;
let operator: string;
let requests = 0;
const browserErrors: string[] = [];

async function agentBuys(symbol: string, terms = {}) {
  const { id: snapshotId } = await takeSnapshot(desk.gate, AGENT, { account });
  const action = { type: "order", symbol, side: "buy", qty: 5, ...terms };
  return propose(desk.gate, AGENT, proposalSchema.parse({ account, snapshotId, requestId: `request-${++requests}`, action }));
}

const button = (name: string) => page.getByRole("button", { name, exact: true });
const dialog = () => page.getByRole("dialog");
const confirm = (name: string) => dialog().getByRole("button", { name, exact: true }).click();
const section = (name: string) => page.getByRole("region", { name });

async function openDialog(name: string) {
  await button(name).click();
  await expect(dialog()).toBeVisible();
}

test.describe.configure({ mode: "serial" });

test.beforeAll(async ({ browser }) => {
  server = await startServer();
  desk = await openDesk({
    location: join(server.dataDir, "countersign.db"),
    clock: { nowMs: Date.now },
    publicUrl: () => server.url,
  });
  const symbols = ["ACME", "BOLT"];
  await desk.paper.setQuotes(symbols.map((symbol) => ({ symbol, bid: "100", ask: "100" })));
  const mandate = mandateSchema.parse({ symbols, settleGraceSeconds: 600 });
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: account, cash: "10000", feeBps: 10, mandate });
  await agentBuys("ACME");
  await agentBuys("BOLT");
  await agentBuys("BOLT", { limitPrice: 90 });

  page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => browserErrors.push(error.message));
  page.on("console", (message) => message.type() === "error" && browserErrors.push(message.text()));
  operator = await signInAs(page, server, "operator");
});

test.afterEach(() => expect(browserErrors).toEqual([]));

test.afterAll(async () => {
  await page?.close();
  await desk?.close();
  await server.stop();
});

test("a pause rejects the agent's entry, and a close by hand still passes, once", async () => {
  await page.goto(`${server.url}/accounts`);
  await page.getByRole("link", { name: account, exact: true }).click();
  await openDialog("Pause");
  await dialog().getByLabel("Note").fill("Earnings call");
  await confirm("Pause");
  await expect(page.getByText(`Paused by ${operator}`)).toContainText("Earnings call");
  expect(await agentBuys("ACME")).toMatchObject({ verdict: "rejected", codes: ["halted"] });

  await openDialog("Close ACME");
  await dialog().getByLabel("Quantity").fill("2");
  await dialog().getByRole("button", { name: "Close position" }).dblclick();
  await expect(dialog().getByRole("link", { name: "Open the trace" })).toHaveAttribute("href", /^\/decisions\/\w+$/);
  await confirm("Done");
  expect((await desk.paper.ledger(account)).positions).toEqual({ ACME: "3", BOLT: "5" });

  await openDialog("Cancel buy 5 BOLT at 90.00");
  await confirm("Cancel order");
  await confirm("Done");
  await expect(section("Open orders")).toContainText("No order is open.");
});

test("halt-all is in reach on a phone, and resume-all lets entries pass again", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await openDialog("Halt all");
  await confirm("Halt all");
  await expect(dialog()).toContainText("1 account is halted");
  await confirm("Done");
  await expect(page.getByText(`Halted by ${operator}`)).toBeVisible();

  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(`${server.url}/accounts`);
  await openDialog("Resume all");
  await expect(dialog()).toContainText("No drawdown latch is set");
  await confirm("Resume all");
  await expect(page.getByRole("row", { name: /main/ })).toContainText("Active");
  expect((await agentBuys("ACME")).verdict).toBe("allowed");
});

test("a mismatch is accepted only as it was shown, and the ghost that it leaves is acknowledged", async () => {
  await desk.paper.adjust(account, { positions: { BOLT: "4" } });
  await page.goto(`${server.url}/reconciliation?account=${account}`);
  await openDialog("Accept the venue's figures");
  await expect(dialog()).toContainText("from 5 to 4");
  await desk.paper.adjust(account, { positions: { BOLT: "0" } });
  await confirm("Accept");
  await expect(dialog().getByRole("alert")).toContainText("nothing was accepted");
  await confirm("Back");

  await expect(page.getByRole("row", { name: /BOLT/ })).toContainText("−5");
  await openDialog("Accept the venue's figures");
  await confirm("Accept");
  await expect(section("Breaks").getByRole("listitem")).toHaveText([/Ghost entry.*BOLT.*pruned/]);
  await openDialog("Acknowledge");
  await dialog().getByLabel("Note").fill("Moved to another broker");
  await confirm("Acknowledge");
  await expect(section("Breaks")).toContainText("No break is open.");
  await page.getByLabel("Breaks to show").selectOption("all");
  await expect(section("Breaks").getByRole("listitem")).toHaveText([/Moved to another broker/, /We had 5 and the venue had 0/]);
});

test("an unknown order shows its lookups and is resolved, and a failed read says so", async () => {
  await desk.paper.control(account, { submit: "timeout_lost", lookup: "down" });
  expect((await agentBuys("ACME")).order?.status).toBe("unknown");
  await expect(section("Unknown orders")).toContainText("the lookup failed");
  await openDialog("Resolve");
  await confirm("Mark as not placed");
  await expect(dialog().getByRole("status")).toContainText("Not placed");
  await confirm("Done");
  await expect(section("Unknown orders")).toContainText("No order is in doubt.");

  await desk.paper.control(account, { portfolio: "down" });
  await expect(page.getByText("Read failed")).toBeVisible();
});
