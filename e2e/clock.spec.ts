import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seriousViolations } from "./support/axe";
import { scratchDir } from "./support/cli";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

/** Loaded into the server, it moves `Date.now` by the milliseconds in a file beside it. */
const MOVABLE_CLOCK = `const { readFileSync } = require("node:fs");
const realNow = Date.now;
Date.now = () => realNow() + Number(readFileSync(__dirname + "/offset", "utf8"));`;

test("a jump of the server's clock is shown until an operator confirms the clock", async ({ page }) => {
  const folder = scratchDir();
  async function setOffset(ms: number): Promise<void> {
    await writeFile(join(folder, "next"), `${ms}`);
    await rename(join(folder, "next"), join(folder, "offset"));
  }
  await setOffset(0);
  await writeFile(join(folder, "clock.cjs"), MOVABLE_CLOCK);
  const server = await startServer({ env: { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "clock.cjs"))}` } });
  try {
    const mandate = join(folder, "mandate.yaml");
    await writeFile(mandate, "symbols: [X]\n");
    await server.cli("account", "add", "main", "--venue", "paper", "--cash", "100", "--mandate", mandate);
    await signIn(page, server);
    await page.goto(server.url);

    await setOffset(2 * 86_400_000);
    await expect(page.getByText("The server's clock jumped forward by 2 d")).toBeVisible();
    expect(await seriousViolations(page)).toEqual([]);
    await setOffset(0);
    await expect(page.getByText("The server's clock jumped back by 2 d")).toBeVisible();
    expect(server.output()).toContain("The log's dates agree with the clock.");
    expect(await server.cli("doctor")).toMatchObject({ ok: true, clock: { title: "The server's clock jumped back by 2 d" } });

    await page.getByRole("button", { name: "The clock is right" }).click();
    await expect(page.getByText("The server's clock jumped")).toBeHidden();
    expect(await server.cli("doctor")).toMatchObject({ ok: true, clock: null });
  } finally {
    await server.stop();
    await rm(folder, { recursive: true });
  }
});
