import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ReplayReport } from "@/lib/features/research/model-replay/report";
import { FAKE_KEY, RATE_LIMITED, startFakeProvider } from "@/testing/fakes/fake-provider";
import { runCli, runCliJson, scratchDir } from "./support/cli";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signInAs } from "./support/users";

const rows = [0, 1, 2, 3, 4, 5].map((hour) => `2024-03-04T0${hour}:00:00Z,${10 + hour},${12 + hour},9,${11 + hour},5`);
const BUY = JSON.stringify({
  action: { type: "order", symbol: "ASSET", side: "buy", qty: "2" },
  rationale: "Each bar closes higher.",
});

test("a replay that met a 429, a malformed answer and an outage is resumed, and its traces open", async ({ page }) => {
  const script = [RATE_LIMITED, BUY, "To the moon", RATE_LIMITED, RATE_LIMITED, RATE_LIMITED] as const;
  let asked = 0;
  const provider = await startFakeProvider(() => script[asked++] ?? JSON.stringify({ action: { type: "no_trade" } }));
  const [server, dir] = [await startServer(), scratchDir()];
  try {
    const file = join(dir, "bars.csv");
    writeFileSync(file, ["time,open,high,low,close,volume", ...rows].join("\n"));
    const env = { ANTHROPIC_BASE_URL: provider.url, ANTHROPIC_API_KEY: FAKE_KEY };
    const flags = ["--symbol", "ACME", "--model", "anthropic/fake", "--window", "2", "--every", "1", "--memory", "on", "--mask"];
    const { id, status } = JSON.parse(
      (await runCli(server.dataDir, ["research", "replay", file, ...flags, "--json"], env)).stdout,
    );
    expect(status).toBe("failed");
    const { result } = await runCliJson<{ result: ReplayReport }>(server.dataDir, ["research", "resume", id], env);
    expect(result.arms[0]?.verdicts).toEqual({ allowed: 1, no_trade: 2 });

    await signInAs(page, server, "reviewer");
    await page.goto(`${server.url}/decisions?account=${result.arms[0]?.account}&verdict=allowed`);
    const trace = await page.locator('main tbody a[href^="/decisions/"]').first().getAttribute("href");
    await page.goto(`${server.url}${trace}`);
    const main = page.getByRole("main");
    for (const shown of ["anthropic/fake", "Each bar closes higher.", /filled/i]) await expect(main).toContainText(shown);
    await expect(main.getByText(/^replay$/i).first()).toBeVisible();
    const prompt = await (await page.request.get(`${server.url}${trace}/model/prompt`)).text();
    expect(prompt).toContain("## Bars of ASSET");
    expect(prompt).not.toMatch(/ACME|2024/);
  } finally {
    await Promise.all([server.stop(), provider.close()]);
    rmSync(dir, { recursive: true });
  }
});
