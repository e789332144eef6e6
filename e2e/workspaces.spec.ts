import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { scratchDir } from "./support/cli";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

test("the demo keeps to its own database, gives way to a real decision's link, and ends with the server", async ({
  page,
  request,
}) => {
  const tempDir = scratchDir();
  const server = await startServer({ env: { TMPDIR: tempDir } });
  const demoDirs = () => readdirSync(tempDir).filter((name) => name.startsWith("countersign-demo-"));
  const banner = page.getByRole("complementary", { name: "Demo" });
  try {
    await signIn(page, server);
    await page.goto(server.url);
    await page.getByRole("button", { name: "Open the demo" }).click();
    // The demo is played through the gate before it is shown.
    await page.getByRole("link", { name: /^Allowed \d/ }).click({ timeout: 60_000 });
    await page.locator('main a[href^="/decisions/"]').first().click();
    await page.waitForURL(/\/decisions\/.+/);
    await page.reload();
    await expect(banner).toBeVisible();
    expect(demoDirs()).toHaveLength(1);

    const { key } = await server.cli<{ key: string }>("key", "add", "--role", "operator");
    const realDecisions = async () => {
      const response = await request.get(`${server.url}/api/v1/decisions`, { headers: { authorization: `Bearer ${key}` } });
      return (await response.json()).items;
    };
    expect(await realDecisions()).toEqual([]);

    await server.cli("replay", "examples/history.json", "--mandate", "examples/mandate.yaml");
    const [real] = await realDecisions();
    await page.goto(`${server.url}/decisions/${real.id}`);
    await expect(page.getByRole("main")).toContainText(real.account);
    await expect(banner).toBeHidden();
    await page.goto(`${server.url}/decisions`);
    await expect(banner).toBeHidden();
  } finally {
    await server.stop();
  }
  expect(demoDirs()).toEqual([]);
  await rm(tempDir, { recursive: true });
});
