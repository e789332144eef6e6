import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

test("a trader goes from the report's figures to the trades behind them", async ({ page }) => {
  await signIn(page, server);
  await page.goto(`${server.url}/history`);
  await expect(page.getByRole("heading", { name: "No closed trades yet" })).toBeVisible();
  await server.cli("import", "examples/fills.csv", "--account", "mine");
  await page.reload();
  await page.getByRole("link", { name: "mine" }).click();

  const sizing = page.getByRole("region", { name: "Size after losses" });
  await expect(sizing).toContainText("More often than usual");
  const sample = sizing.getByRole("link").first();
  const count = Number.parseInt(await sample.innerText(), 10);
  await sample.click();
  await expect(page.getByRole("table", { name: "Trades", exact: true }).locator("tbody tr")).toHaveCount(count);
  await expect(page.getByRole("cell", { name: /After losses\s*Sized up/ })).toHaveCount(count);

  await page.goBack();
  await page.getByRole("table", { name: "Worst trades" }).getByRole("link").first().click();
  await expect(page.getByRole("region", { name: "Details" })).toContainText("Exact net−");

  await page.goto(`${server.url}/history/mine/trades?hour=24`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("hour:");
});
