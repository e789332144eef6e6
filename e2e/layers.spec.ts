import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seriousViolations } from "./support/axe";
import { startServer, type TestServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

let server: TestServer;

test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());

test("a trade closed through the gate shows in all five layers", async ({ page }) => {
  const mandate = join(server.dataDir, "mandate.yaml");
  await writeFile(mandate, "symbols: [ACME]\n");
  await server.cli("paper", "quote", "ACME", "--bid", "99", "--ask", "100");
  for (const id of ["idle", "main"])
    await server.cli("account", "add", id, "--venue", "paper", "--cash", "5000", "--mandate", mandate);
  const { key } = await server.cli<{ key: string }>("key", "add", "--role", "agent", "--account", "main");
  const post = async (path: string, body: object) => {
    const data = { account: "main", ...body };
    return (
      await page.request.post(`${server.url}/api/v1/${path}`, { headers: { authorization: `Bearer ${key}` }, data })
    ).json();
  };
  const action = { type: "order", symbol: "ACME", side: "buy", qty: 4 };
  await post("decisions", { snapshotId: (await post("snapshots", {})).id, requestId: "in", action, strategy: "breakout" });
  await post("decisions", { requestId: "out", action: { type: "close", symbol: "ACME" } });
  await expect.poll(async () => (await post("outcome-recalls", { symbol: "ACME" })).status).toBe("ok");

  await signIn(page, server);
  await page.goto(`${server.url}/memory`);
  await page.getByRole("link", { name: "Layers" }).click();
  await expect(page.getByText("No closed trades yet")).toBeVisible();
  await page.getByRole("combobox", { name: "Account" }).selectOption("main");
  await page.getByRole("button", { name: "Show", exact: true }).click();

  const shown = { Episodic: "4.00", Semantic: "33.3%", Procedural: "breakout", Affective: "9,996.00", "Trade record": "4.00" };
  for (const [name, text] of Object.entries(shown))
    await expect(page.getByRole("region", { name, exact: true })).toContainText(text);
  await expect(page.getByRole("link", { name: "Trace" })).toHaveAttribute("href", /^\/decisions\//);
  expect(await seriousViolations(page)).toEqual([]);
});
