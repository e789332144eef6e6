import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import Libsql from "libsql";
import { seriousViolations } from "./support/axe";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

function lastWatchedAt(dataDir: string, ms: number): void {
  const db = new Libsql(join(dataDir, "countersign.db"), { timeout: 5000 });
  const time = new Date(ms).toISOString();
  db.exec(`INSERT INTO watches VALUES (0, '${time}', '${time}')`);
  db.close();
}

test("two hours without a server are told on the overview and listed under Reconciliation", async ({ page }) => {
  const server = await startServer();
  try {
    const mandate = join(server.dataDir, "mandate.yaml");
    await writeFile(mandate, "symbols: [X]\n");
    await server.cli("paper", "quote", "X", "--bid", "10", "--ask", "10");
    await server.cli("account", "add", "left-alone", "--venue", "paper", "--cash", "100", "--mandate", mandate);
    lastWatchedAt(server.dataDir, Date.now() - 2 * 3_600_000 - 60_000);

    await signIn(page, server);
    await page.goto(server.url);
    await expect(page.getByText(/Nothing was watching the accounts for 2 h/)).toBeVisible();
    await page.getByRole("link", { name: "See these periods" }).click();
    await expect(page.getByRole("table", { name: "When nothing was watching" })).toContainText("2 h");
    expect(await seriousViolations(page)).toEqual([]);
  } finally {
    await server.stop();
  }
});
