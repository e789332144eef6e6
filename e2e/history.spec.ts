import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Route } from "@playwright/test";
import { seriousViolations } from "./support/axe";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

/** Each step that reads the file starts a process. */
const patiently = expect.configure({ timeout: 40_000 });

async function look(page: Page, name: string): Promise<void> {
  expect(await seriousViolations(page)).toEqual([]);
  const folder = process.env.COUNTERSIGN_E2E_SCREENSHOTS;
  if (!folder) return;
  await page.setViewportSize({ width: 390, height: 1400 });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.screenshot({ path: join(folder, `${name}-phone.png`), fullPage: true, animations: "disabled" });
  await page.setViewportSize({ width: 1280, height: 900 });
  await page.emulateMedia({ colorScheme: "light" });
  await page.screenshot({ path: join(folder, `${name}-wide.png`), fullPage: true, animations: "disabled" });
}

test("a trader uploads a file, reads the report, replays the suggested limit and adopts it", async ({ page }) => {
  const mandate = join(server.dataDir, "agent.yaml");
  await writeFile(mandate, "symbols: [ACME]\nmaxOrderNotional: 700");
  await server.cli("account", "add", "agent", "--venue", "paper", "--cash", "5000", "--mandate", mandate);
  await signIn(page, server);
  await page.goto(`${server.url}/history/import?account=mine`);
  await page.getByLabel("History file").setInputFiles("examples/fills.csv");
  await patiently(page.getByRole("region", { name: "Preview" })).toContainText(/New fills120.*in all60.*−672\.42 USD/);
  await look(page, "import-preview");
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.waitForURL("**/history/mine");
  await expect(page.getByRole("main")).toContainText("−672.42");

  const suggestion = page.getByRole("region", { name: "Matching limit" });
  await suggestion.getByRole("button", { name: "Replay over this history" }).click();
  await patiently(suggestion).toContainText("Orders stopped12 of 120");
  const stopped = page.getByRole("table", { name: "Stopped orders" }).getByRole("link");
  await expect(stopped).toHaveCount(12);
  const [tradeAddress, tradeNet] = [await stopped.first().getAttribute("href"), await stopped.first().innerText()];
  await suggestion.getByRole("button", { name: "Adopt as version 2" }).click();
  await expect(suggestion).toContainText("In force in version 2 of the mandate of mine");
  await suggestion.getByLabel("Adopt in").selectOption("agent");
  await look(page, "suggestion");
  await suggestion.getByRole("button", { name: "Adopt as version 2" }).click();
  await suggestion.getByRole("link", { name: "version 2 of the mandate of agent" }).click();
  await expect(page.getByRole("region", { name: "History" })).toContainText(/Version 2.*Adopted from the loss report of mine/);
  await expect(page.getByLabel("Order value")).toHaveValue("700");

  await page.goto(`${server.url}${tradeAddress}`);
  await expect(page.getByRole("main")).toContainText(tradeNet.split(" ")[0]);

  await signInAs(page, server, "analyst");
  await page.goto(`${server.url}/history/mine`);
  await expect(suggestion).toContainText("Only an operator can adopt it.");
  await page.goto(`${server.url}/history/import`);
  await expect(page.getByRole("heading", { name: "Importing needs an operator" })).toBeVisible();
  expect(server.output()).not.toContain('"level":50');
});

test("what a file cannot say is asked for, and a bad row is named by its line", async ({ page }) => {
  const rows = [
    "Wann;Papier;Side;Menge;Kurs;Kosten",
    "03/04/2025 10:00;ACME;buy;10;100,50;1",
    "03/04/2025 11:00;ACME;sell;10;102,50;1",
  ];
  const choose = (lines: string[]) =>
    page
      .getByLabel("History file")
      .setInputFiles({ name: "depot.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) });
  await signIn(page, server);
  await page.goto(`${server.url}/history/import`);
  await choose(["Time,Symbol,Side,Qty,Price,Currency", "2025-04-03T10:00:00Z,ACME,buy,ten,100,USD"]);
  await patiently(page.getByRole("main").getByRole("alert")).toContainText(/line 2.*Nothing was stored/);

  await choose(rows);
  await patiently(page.getByRole("heading", { name: "Which column holds what?" })).toBeVisible();
  for (const [field, header] of Object.entries({ time: "Wann", symbol: "Papier", qty: "Menge", price: "Kurs", fee: "Kosten" })) {
    await page.locator(`select[name=${field}]`).selectOption(header);
  }
  await look(page, "import-columns");
  const answers: Record<string, string> = { dateOrder: "dmy", timezone: "Europe/Berlin", currency: "eur" };
  for (let left = Object.keys(answers).length; left > 0; left -= 1) {
    // The upload is held back, or the notice could come and go between two looks.
    const upload = new Promise<Route>((resolve) => void page.route(/import\/upload/, resolve, { times: 1 }));
    await page.getByRole("button", { name: "Continue" }).click();
    await expect(page.getByText("Reading the file…")).toBeVisible();
    await (await upload).continue();
    const control = page.getByRole("main").locator("form [required]");
    await patiently(control).toHaveCount(1);
    const needs = (await control.getAttribute("name")) ?? "";
    await (needs === "dateOrder" ? control.selectOption(answers[needs]) : control.fill(answers[needs]));
  }
  await page.getByRole("button", { name: "Continue" }).click();
  await patiently(page.getByRole("region", { name: "Preview" })).toContainText("18.00 EUR");
  await expect(page.getByRole("table", { name: "First fills" }).locator("time").first()).toHaveAttribute(
    "datetime",
    "2025-04-03T08:00:00.000Z",
  );
});
