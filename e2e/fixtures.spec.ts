import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { ADMIN, signIn } from "./support/users";

const FAILING = `title: Nine is too many
symbols: { ACME: { bid: 20, ask: 20 } }
accounts:
  main: { cash: 100, mandate: { symbols: [ACME], onBreach: reject } }
steps:
  - snapshot: {}
  - propose: { requestId: r1, action: { type: order, symbol: ACME, side: buy, qty: 9 } }
    expect: { verdict: allowed }
`;
const RUN = { timeout: 60_000 };

test("the checklist runs from the page and leads to its traces, and a failing scenario is shown as failing", async ({ page }) => {
  const server = await startServer();
  try {
    await signIn(page, server);
    await page.goto(`${server.url}/fixtures`);
    const count = await page.getByRole("table", { name: "Checklist" }).locator("tbody tr").count();
    expect(count).toBe(8);
    await expect(page.getByRole("table", { name: "Checklist" })).toContainText("Memory supersession");
    await page.getByRole("button", { name: "Run the checklist" }).click();
    await expect(page.getByRole("table", { name: "Steps" })).toBeVisible(RUN);
    await expect(page.getByText(`${count} of ${count} passed`)).toBeVisible();

    const banner = page.getByRole("complementary", { name: "Fixture" });
    await page.getByRole("button", { name: "Open trace" }).first().click();
    await page.waitForURL(/\/decisions\/.+/);
    await expect(page.getByRole("main")).toContainText("scenario-agent");
    await banner.getByRole("button", { name: "Back to the run" }).click();
    await page.waitForURL(/\/fixtures\/runs\//);
    await expect(banner).toBeHidden();

    const download = (format: string) => page.request.get(`${server.url}/fixtures/checklist?format=${format}`);
    expect(await (await download("json")).json()).toMatchObject(Array(count).fill({ lastResult: "passed", runBy: ADMIN.email }));
    expect(await (await download("csv")).text()).toContain("rejected (snapshot_expired)");

    await page.goto(`${server.url}/fixtures`);
    await expect(page.getByRole("table", { name: "Earlier runs" })).toContainText(ADMIN.email);
    await page.getByRole("button", { name: "Run your own" }).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("YAML").fill(FAILING.replace("- snapshot", "- snapshoot"));
    await dialog.getByRole("button", { name: "Run scenario" }).click();
    await expect(dialog.getByRole("alert")).toContainText("line 6", RUN);

    await dialog
      .getByLabel("File")
      .setInputFiles({ name: "mine.yaml", mimeType: "text/yaml", buffer: Buffer.from(FAILING, "utf16le") });
    await expect(dialog.getByRole("textbox", { name: "YAML" })).toHaveValue(FAILING);
    await dialog.getByRole("button", { name: "Run scenario" }).click();
    await expect(page.getByRole("row", { name: /Failed 2\. propose.*verdict allowed rejected/ })).toBeVisible(RUN);
    await expect(page.getByText("1 of 1 failed")).toBeVisible();
  } finally {
    await server.stop();
  }
});
