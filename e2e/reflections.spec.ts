import { join } from "node:path";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
  await server.cli("import", join(import.meta.dirname, "../examples/fills.csv"), "--account", "example");
});
test.afterAll(() => server.stop());

test("a user moves between periods, and follows a mistake to its trade", async ({ page }) => {
  await signIn(page, server);
  await page.goto(`${server.url}/history/example/reflections?date=2026-02-30`);
  await expect(page.getByText("expected a date such as")).toBeVisible();
  await page.getByRole("link", { name: "Start again" }).click();

  await page.getByRole("link", { name: "Monthly" }).click();
  await expect(page.getByRole("heading", { name: "2026-03-01 to 2026-03-31 UTC" })).toBeVisible();
  await page.getByLabel("A day in the period").fill("2026-06-15");
  await page.getByRole("button", { name: "Show", exact: true }).click();
  await expect(page.getByText("No trade closed in this month")).toBeVisible();
  await page.getByRole("link", { name: "Earlier" }).click();
  await expect(page.getByRole("heading", { name: "2026-03-01 to 2026-03-31 UTC" })).toBeVisible();
  await page.getByRole("link", { name: "Earlier" }).click();

  const mistakes = page.getByRole("table", { name: "Mistakes, USD" });
  await expect(mistakes).toContainText("Sized up after losses");
  await mistakes.getByRole("link").first().click();
  await expect(page.getByRole("table", { name: "Trades" }).getByRole("row")).toHaveCount(2);
});
