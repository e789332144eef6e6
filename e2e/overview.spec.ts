import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

test("the overview shows a new hold without a reload, and a count leads to exactly its decisions", async ({ page, request }) => {
  const server = await startServer();
  try {
    const mandate = join(server.dataDir, "overview.yaml");
    await writeFile(mandate, "symbols: [OVER]\nmaxPositionQty: 10\napprovalNotional: 500\nmaxQuoteAgeSeconds: 3600\n");
    await server.cli("paper", "quote", "OVER", "--bid", "100", "--ask", "100");
    await server.cli("account", "add", "watched", "--venue", "paper", "--cash", "5000", "--mandate", mandate);
    const { key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "watched");
    const post = async (path: string, body: object) => {
      const options = { headers: { authorization: `Bearer ${key}` }, data: { account: "watched", ...body } };
      return (await (await request.post(`${server.url}/api/v1/${path}`, options)).json()).id as string;
    };
    const buy = async (qty: number) => {
      const action = { type: "order", symbol: "OVER", side: "buy", qty };
      return post("decisions", { snapshotId: await post("snapshots", {}), requestId: `buy-${qty}`, action });
    };
    await buy(2);
    const rejectedId = await buy(20);

    await signIn(page, server);
    await page.goto(server.url);
    await expect(page.getByRole("row", { name: /watched/ })).toContainText("2 of 10");
    const hold = page.getByRole("link", { name: /1 order awaiting approval.*watched/ });
    await expect(hold).toBeHidden();
    await buy(6);
    await expect(hold).toBeVisible();

    await page.getByRole("link", { name: "24 hours" }).click();
    await expect(page).toHaveURL(/range=24h/);
    await page.getByRole("link", { name: "Rejected 1", exact: true }).click();
    await expect(page).toHaveURL(/\/decisions\?.*verdict=rejected/);
    await expect(page.locator(`main a[href^="/decisions/${rejectedId}"]`).first()).toBeVisible();
    await expect(page.locator("main tbody tr")).toHaveCount(1);
  } finally {
    await server.stop();
  }
});
