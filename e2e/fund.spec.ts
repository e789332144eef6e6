import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { addAgent } from "./support/agent";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

test("a group is added, tried against past decisions and changed, and shows its figures only to whoever has every member", async ({
  page,
}) => {
  test.setTimeout(120_000);
  const server = await startServer();
  try {
    const post = await addAgent(server, "symbols: [ACME]\nmaxQuoteAgeSeconds: 3600\nmaxPortfolioAgeSeconds: 3600\n");
    const mandate = join(server.dataDir, "mandate.yaml");
    await server.cli("account", "add", "second", "--venue", "paper", "--cash", "3000", "--mandate", mandate);
    for (const qty of [4, 5]) {
      const action = { type: "order", symbol: "ACME", side: "buy", qty };
      await post("decisions", { snapshotId: await post("snapshots", {}), requestId: `buy-${qty}`, action });
    }

    await signIn(page, server);
    await page.goto(`${server.url}/fund`);
    await expect(page.getByRole("row", { name: /2 accounts in USD/ })).toContainText("8,000.00");
    await page.goto(`${server.url}/fund/new`);
    await page.getByLabel("Name").fill("desk");
    for (const account of [/^main/, /^second/]) await page.getByRole("checkbox", { name: account }).check();
    await page.getByLabel("Gross exposure").fill("800");
    await page.getByRole("button", { name: "What would this have changed?" }).click();
    await expect(page.getByText("1 of 2 decisions would have gone differently.")).toBeVisible();
    await expect(page.getByRole("list", { name: "Verdicts that flip" })).toContainText(/main: Buy 5 ACME.*Group gross exposure/);
    await page.getByLabel("Gross exposure").fill("2000");
    await page.getByRole("button", { name: "Add the group" }).click();

    await expect(page).toHaveURL(/\/fund\/desk$/);
    await expect(page.getByRole("region", { name: "Now" })).toContainText("900.00 of 2,000");
    await page.getByRole("button", { name: "Add an asset" }).click();
    await page.getByRole("textbox", { name: "Asset" }).fill("ACME");
    await page.getByLabel("Each side").fill("1250");
    await page.getByLabel("Note").fill("One name is enough");
    await page.getByRole("button", { name: "Save as version 2" }).click();
    await expect(page.getByRole("region", { name: "History" })).toContainText(/One name is enough.*Exposure in ACME\+ 1,250 USD/);
    await expect(page.getByRole("table", { name: "By asset" })).toContainText("900.00 of 1,250");
    await page.goto(server.url);
    await expect(page.getByRole("row", { name: /desk/ })).toContainText("900.00 of 2,000");

    await signInAs(page, server, "operator", ["second"]);
    await page.goto(`${server.url}/fund/desk`);
    await expect(page.getByRole("region", { name: "Room that is left" })).toContainText(/1,100\.00.*350\.00/);
    await expect(page.getByRole("main")).not.toContainText(/main|2,000|1,250|Save/);

    // No read is ever this recent.
    await writeFile(mandate, "symbols: [ACME]\nmaxPortfolioAgeSeconds: 0.001\n");
    await server.cli("mandate", "set", "second", mandate);
    await signInAs(page, server, "operator");
    await page.goto(server.url);
    await page.getByRole("link", { name: /A member of desk is unread.*second/ }).click({ timeout: 30_000 });
    await page.getByRole("button", { name: "Take out second" }).click();
    await page.getByRole("button", { name: "Take it out" }).click();
    await expect(page.getByRole("region", { name: "Now" })).toContainText("1 member");
    await expect(page.getByRole("checkbox", { name: /^second/ })).not.toBeChecked();
  } finally {
    await server.stop();
  }
});
