import { join } from "node:path";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import type { ShownFacts } from "@/lib/core/state/as-shown";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { noteShown } from "@/lib/gate/decide/note-calls";
import { proposeAsShown } from "@/lib/gate/decide/propose-as-shown";
import { seriousViolations } from "./support/axe";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

const AGENT: Actor = { name: "agent-1", role: "agent", accounts: null };
const HEADLINE = 'ACME soars <img src=x onerror="alert(1)">';

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

async function orderAfterReading(): Promise<string> {
  const location = join(server.dataDir, "countersign.db");
  const desk = await openDesk({ location, clock: { nowMs: Date.now }, publicUrl: () => server.url });
  const { gate, paper, close } = desk;
  await paper.setQuote({ symbol: "ACME", bid: "100", ask: "100" });
  await openAccount(desk, COMMAND_LINE, {
    venue: "paper",
    id: "main",
    cash: 5000,
    mandate: mandateSchema.parse({ symbols: ["ACME"] }),
  });
  const read = (tool: string, args: object, facts: ShownFacts, reply: unknown = facts) =>
    noteShown(gate, AGENT, { account: "main", tool, args, reply, facts });
  await read("get_news", { symbols: "ACME", limit: 50 }, {}, `${HEADLINE} ${"and more ".repeat(1000)}`);
  await read("get_account_info", {}, { cash: "5000" });
  await read("get_all_positions", {}, { positions: {} });
  await read("get_stock_latest_quote", { symbols: "ACME" }, { quotes: { ACME: { bid: "99.5", ask: "99.6" } } });
  const outcome = await proposeAsShown(gate, AGENT, {
    account: "main",
    action: { type: "order", symbol: "ACME", side: "buy", qty: 2 },
  });
  await close();
  if ("missing" in outcome) throw new Error("The readings did not count.");
  return outcome.url;
}

test("the trace keeps each reading call before the order, with its reply as text", async ({ page }) => {
  const url = await orderAfterReading();
  await signIn(page, server);
  await page.goto(url);
  const calls = page.locator("section", { has: page.getByRole("heading", { name: "What the agent read" }) }).locator("details");
  await expect(calls).toHaveCount(4);
  await expect(calls.getByText("In the snapshot seen")).toHaveCount(3);
  await calls.getByText("get_news").click();
  await expect(calls.getByText(HEADLINE)).toBeVisible();
  await expect(calls.first()).toContainText("shown in part");
  expect(await seriousViolations(page)).toEqual([]);

  const folder = process.env.COUNTERSIGN_E2E_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, "readings-wide.png"), fullPage: true });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  if (folder)
    await calls
      .first()
      .locator("..")
      .screenshot({ path: join(folder, "readings-phone.png") });
});
