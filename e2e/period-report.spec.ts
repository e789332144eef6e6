import { join } from "node:path";
import { COMMAND_LINE } from "@/lib/core/actor";
import { calendarPeriod, dayAfter, dayOf } from "@/lib/core/calendar";
import { mandateSchema } from "@/lib/core/rules";
import { HOUR_MS, iso, msOf, virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { groupChangeSchema, setGroup } from "@/lib/gate/groups/set-group";
import { halt, resume } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { scratchDir } from "./support/cli";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signInAs } from "./support/users";

const DAY = dayAfter(dayOf(iso(Date.now()), "UTC"), -2);
const LONG_NOTE = `See https://example.com/${"incident".repeat(30)}`;
/** A4, less Chromium's margins. */
const PAPER = { width: 718, height: 1047 };

let server: TestServer;

/** On that day, alpha buys 20 at 100, which fall to 94, and beta takes a deposit. The group is paused for two hours. */
test.beforeAll(async () => {
  const dataDir = scratchDir();
  const clock = virtualClock(msOf(calendarPeriod("day", DAY, "UTC").from) - HOUR_MS);
  const desk = await openDesk({ location: join(dataDir, "countersign.db"), clock, publicUrl: () => "" });
  const { gate, paper } = desk;
  async function twoHoursOn(price: string): Promise<void> {
    clock.advanceMs(2 * HOUR_MS);
    await paper.setQuotes([{ symbol: "ACME", bid: price, ask: price }]);
    await syncAll(gate);
  }
  await paper.setQuotes([{ symbol: "ACME", bid: "100", ask: "100" }]);
  const mandate = mandateSchema.parse({ symbols: ["ACME"], maxDailyLoss: 100, maxGrossExposure: 4000, maxOrderNotional: 3000 });
  for (const id of ["alpha", "beta"]) await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "10000", mandate });
  const limits = { maxDailyLoss: 300, maxAssetExposure: { ACME: 5000 } };
  await setGroup(gate, COMMAND_LINE, groupChangeSchema.parse({ group: "fund", accounts: ["alpha", "beta"], limits }));
  await twoHoursOn("100");
  await paper.fill("alpha", { symbol: "ACME", side: "buy", qty: "20", price: "100" });
  await paper.adjust("beta", { cash: "500" });
  await twoHoursOn("100");
  await twoHoursOn("94");
  await halt(gate, { ...COMMAND_LINE, name: "ann@example.com" }, { group: "fund", level: "pause", note: LONG_NOTE });
  await twoHoursOn("94");
  await resume(gate, { ...COMMAND_LINE, name: "bob@example.com" }, { group: "fund" });
  await desk.close();
  server = await startServer({ dataDir });
});
test.afterAll(() => server.stop());

test("a reviewer finds a day's report, and it prints whole, in light colours and without the console around it", async ({
  page,
}) => {
  await signInAs(page, server, "reviewer");
  await page.goto(`${server.url}/accounts/alpha`);
  await page.getByRole("link", { name: "Report", exact: true }).click();
  await expect(page.getByRole("heading", { name: "Daily report for alpha" })).toBeVisible();
  await expect(page.getByText("This day has not ended.")).toBeVisible();

  await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Reports" }).click();
  await expect(page.getByRole("table", { name: "Reports" })).toBeVisible();
  await page.getByLabel("A day in the period").fill(DAY);
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.getByRole("row", { name: /Group fund/ })).toContainText("−120.00 USD");
  await page.getByRole("link", { name: "Group fund" }).click();

  const rowsOf = (name: string) => page.getByRole("table", { name }).locator("tbody tr");
  await expect(rowsOf("Result")).toContainText([
    /Opening.*20,000\.00/,
    /Deposits.*500\.00/,
    /Result.*−120\.00/,
    /Closing.*20,380\.00/,
  ]);
  await expect(rowsOf("Use of limits")).toContainText([/Daily loss.*300\.00120\.0040%/, /ACME, long.*2,000\.0040%/]);
  await expect(rowsOf("Halts and resumes")).toContainText([/05:00, by ann@example\.com.*07:00, resumed by bob@example\.com2 h/]);
  await expect(rowsOf("Latches")).toContainText([/alphaDaily loss: 120\.00 against 100\.00/]);

  await page.setViewportSize(PAPER);
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(page.getByText("Skip to content")).toBeHidden();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  const rightEdges = await page
    .getByRole("table")
    .evaluateAll((tables) => tables.map((table) => table.getBoundingClientRect().right));
  expect(Math.max(...rightEdges)).toBeLessThanOrEqual(PAPER.width);

  await page.emulateMedia({ media: "screen" });
  await page.goto(`${server.url}/reports?group=fund&date=soon`);
  await expect(page.getByText("date: expected a date such as 2026-03-02")).toBeVisible();
});
