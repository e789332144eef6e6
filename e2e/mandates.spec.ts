import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

test("a new account's typos are shown in place, and a stale tab cannot undo a saved version", async ({ page, context }) => {
  const id = `desk-${Date.now()}`;
  await signIn(page, server);
  await page.goto(`${server.url}/accounts/new`);
  await page.getByLabel("Account id").fill(id);
  await page.getByLabel("Order value").fill("2k");
  await expect(page.getByRole("region", { name: "Size" }).getByRole("alert")).toContainText("expected a decimal number");
  await page.getByRole("button", { name: "YAML" }).click();
  const yaml = page.getByLabel("Mandate as YAML");
  await expect(yaml).toHaveValue(/# Losses that stop new entries/);
  const corrected = (await yaml.inputValue()).replace("2k", "2000");
  await yaml.fill(corrected.replace("maxOpenOrders", "maxOpenOrder"));
  await expect(page.getByText("Line 13: maxOpenOrder: unknown key")).toBeVisible();
  await yaml.fill(corrected);
  await page.getByRole("button", { name: "Create account" }).click();
  await page.waitForURL(`**/accounts/${id}`);

  const address = `${server.url}/accounts/${id}/mandate`;
  const stale = await context.newPage();
  await stale.goto(`${address}?set={"maxDailyLoss":150}`);
  await page.goto(address);
  await page.getByLabel("Order value").fill("750");
  await page.getByLabel("Note").fill("Smaller orders");
  await page.getByRole("button", { name: "Save as version 2" }).click();
  await expect(page.getByRole("region", { name: "History" })).toContainText(
    /Version 2.*admin.*Smaller orders.*Order value− 2000 USD\+ 750 USD/,
  );

  await stale.getByRole("button", { name: "Save as version 2" }).click();
  await stale.getByRole("button", { name: "Apply my changes to version 2" }).click();
  await expect(stale.getByLabel("Order value")).toHaveValue("750");
  await expect(stale.getByLabel("Daily loss")).toHaveValue("150");
});

test("the form opens a feed account that is not live, and gives the command for Alpaca", async ({ page }) => {
  const id = `own-${Date.now()}`;
  await signIn(page, server);
  await page.goto(`${server.url}/accounts/new`);
  await page.getByLabel("Account id").fill(id);
  const venue = page.getByRole("combobox", { name: "Venue" });
  const create = page.getByRole("button", { name: "Create account" });

  await venue.selectOption("Alpaca");
  await expect(page.getByText(`account add ${id} --venue alpaca --mandate mandate.yaml --account-id <id>`)).toBeVisible();
  await expect(create).toBeHidden();

  await venue.selectOption("Your own feed");
  const evidence = page.getByRole("combobox", { name: "Evidence level" });
  await expect(evidence.getByRole("option")).toHaveText(["simulation", "replay", "paper", "shadow"]);
  await evidence.selectOption("shadow");
  await page.getByLabel("Shown as").fill("ibkr");
  await page.getByLabel("Fee (bps)").fill("-1");
  await expect(page.getByRole("region", { name: "Your own feed" }).getByRole("alert")).toHaveText("must not be negative");
  await page.getByLabel("Fee (bps)").fill("2");
  await create.click();
  await page.waitForURL(`**/accounts/${id}`);
  expect(await server.cli("account", "list")).toMatchObject({
    accounts: expect.arrayContaining([expect.objectContaining({ id, venue: "ibkr", evidence: "shadow" })]),
  });

  await page.goto(`${server.url}/connect?account=${id}`);
  await expect(page.getByRole("note").filter({ hasText: "Start its feed first" })).toBeVisible();
});

test("a tighter draft lists the verdicts that it flips, each with its trace", async ({ page, context }) => {
  const account = `tried-${Date.now()}`;
  const file = join(server.dataDir, "tried.yaml");
  await writeFile(file, "symbols: [ACME]");
  await server.cli("paper", "quote", "ACME", "--bid", "100", "--ask", "100");
  await server.cli("account", "add", account, "--venue", "paper", "--cash", "5000", "--mandate", file);
  const { key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", account);
  const post = async (path: string, body: object) => {
    const headers = { authorization: `Bearer ${key}` };
    return (await page.request.post(`${server.url}/api/v1/${path}`, { headers, data: { account, ...body } })).json();
  };
  for (const qty of ["1", "5"]) {
    const { id: snapshotId } = await post("snapshots", {});
    await post("decisions", { requestId: `buy-${qty}`, snapshotId, action: { type: "order", symbol: "ACME", side: "buy", qty } });
  }
  await signIn(page, server);
  await page.goto(`${server.url}/accounts/${account}/mandate?set={"maxOrderNotional":200}`);
  await page.getByRole("button", { name: "What would this have changed?" }).click();
  await expect(page.getByText("1 of 2 decisions would have gone differently.")).toBeVisible();
  await expect(page.getByText("1 from allowed to rejected")).toBeVisible();
  await page.screenshot({ path: test.info().outputPath("what-if.png") });
  const opened = context.waitForEvent("page");
  await page.getByRole("list", { name: "Verdicts that flip" }).getByRole("link").first().click();
  await expect((await opened).getByRole("region", { name: "Timeline" })).toBeVisible();
});

test("hours and a symbol's own limits are edited in the form, saved, and read back", async ({ page }) => {
  const account = `hours-${Date.now()}`;
  const file = join(server.dataDir, "hours.yaml");
  await writeFile(file, "symbols: [ACME, BTC/USD]\nmaxOrderNotional: 1000\ntimezone: America/New_York");
  await server.cli("account", "add", account, "--venue", "paper", "--cash", "5000", "--mandate", file);
  await signIn(page, server);
  await page.goto(`${server.url}/accounts/${account}/mandate`);

  await page.getByRole("button", { name: "Add a window" }).click();
  await page.getByRole("button", { name: "Add a window" }).click();
  const night = page.getByRole("group", { name: "Window 2" });
  for (const day of ["Mon", "Tue", "Wed", "Thu", "Sun"]) await night.getByRole("button", { name: day }).click();
  await night.getByLabel("From").fill("25:00");
  await expect(page.getByRole("group", { name: "Trading hours" }).getByRole("alert")).toContainText("1.from: expected a time");
  await night.getByLabel("From").fill("22:00");
  await night.getByLabel("To (next day)").fill("02:00");

  await page.getByLabel("Give a symbol its own limits").selectOption("BTC/USD");
  const own = page.getByRole("group", { name: "BTC/USD" });
  await expect(own.getByLabel("Order value")).toHaveAttribute("placeholder", "1000 (general)");
  await own.getByLabel("Order value").pressSequentially("250.50");
  await own.getByLabel("Risk at the stops").fill("20");
  await page.getByLabel("Daily fall").fill("2");
  const symbols = page.getByLabel("Symbols (separated by commas)");
  await symbols.fill("ACME");
  await expect(page.getByRole("group", { name: "Limits by symbol" }).getByRole("alert")).toHaveText(
    "perSymbol.BTC/USD: is not one of the mandate's symbols",
  );
  await symbols.fill("ACME, BTC/USD");
  await page.getByRole("button", { name: "Save as version 2" }).click();

  const history = page.getByRole("region", { name: "History" });
  await expect(history).toContainText("+ mon–fri 09:30 to 16:00 fri, sun 22:00 to 02:00");
  await expect(history).toContainText("+ BTC/USD: order value 250.5 USD BTC/USD: risk at the stops 20 USD");
  await page.reload();
  await expect(own.getByLabel("Order value")).toHaveValue("250.5");
  await expect(night.getByRole("button", { pressed: true })).toHaveText(["Fri", "Sun"]);
  await expect(page.getByRole("region", { name: "Draft" })).toContainText("No changes.");
  await page.getByRole("button", { name: "YAML" }).click();
  await expect(page.getByLabel("Mandate as YAML")).toHaveValue(
    /perSymbol:\n {2}BTC\/USD: \{maxOrderNotional: 250.5, maxPositionRisk: 20\}/,
  );

  await page.getByRole("button", { name: "Form" }).click();
  await page.getByRole("button", { name: "Remove the limits of BTC/USD" }).click();
  for (const name of ["Remove window 2", "Remove window 1"]) await page.getByRole("button", { name }).click();
  await expect(page.getByRole("region", { name: "Draft" })).toContainText(/\+ any time.*− BTC\/USD: order value/s);
});
