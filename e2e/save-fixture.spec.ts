import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

test("a trace is saved as a fixture that passes, and a refusal is shown beside the button", async ({ page }) => {
  const server = await startServer();
  try {
    const mandate = join(server.dataDir, "mandate.yaml");
    await writeFile(mandate, "symbols: [ACME]\nmaxPositionQty: 10\n");
    await server.cli("paper", "quote", "ACME", "--bid", "100", "--ask", "100");
    await server.cli("account", "add", "main", "--venue", "paper", "--cash", "5000", "--mandate", mandate);
    const { key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "main");
    const post = async (path: string, data: object) => {
      const headers = { authorization: `Bearer ${key}` };
      return (
        await (await page.request.post(`${server.url}/api/v1/${path}`, { headers, data: { account: "main", ...data } })).json()
      ).id;
    };
    const action = { type: "order", symbol: "ACME", side: "buy", qty: 12 };
    const id = await post("decisions", { snapshotId: await post("snapshots", {}), requestId: "first", action });
    const address = `${server.url}/decisions/${id}/fixture`;
    expect((await fetch(address)).status).toBe(401);

    await signIn(page, server);
    expect(await (await page.request.get(address)).text()).toContain("position_quantity");
    await page.goto(`${server.url}/decisions/${id}`);
    const button = page.getByRole("button", { name: "Save as fixture" });
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    const file = join(server.dataDir, download.suggestedFilename());
    await download.saveAs(file);
    expect(await readFile(file, "utf8")).not.toContain("ACME");
    expect(await server.cli("fixtures", "run", file)).toMatchObject({ passed: 1, failed: 0 });

    await page.route(address, (route) => route.fulfill({ status: 400, json: { error: { message: "No fixture was saved." } } }));
    await button.click();
    await expect(page.getByRole("alert").filter({ hasText: "No fixture was saved." })).toBeVisible();
  } finally {
    await server.stop();
  }
});
