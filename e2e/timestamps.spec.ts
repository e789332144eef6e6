import { rm } from "node:fs/promises";
import { COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { readConfig } from "@/lib/doors/runtime/config";
import { sealDays } from "@/lib/features/audit/signing/days";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { startLocalAuthority } from "@/testing/fakes/fake-timestamp-authority";
import { seriousViolations } from "./support/axe";
import { scratchDir } from "./support/cli";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn } from "./support/users";

async function dataWithSealedDay(): Promise<string> {
  const config = readConfig({ NODE_ENV: "test", COUNTERSIGN_DATA: scratchDir() });
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const desk = await openDesk({ location: config.databaseLocation, clock, publicUrl: () => config.publicUrl });
  const mandate = mandateSchema.parse({ symbols: ["ACME"] });
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: "main", cash: "1000", mandate });
  clock.setMs(Date.now());
  await sealDays(desk.store, openSigner(config), clock);
  await desk.close();
  return config.dataDir;
}

test("an admin names an authority, sees the backlog while it is down, and clears it", async ({ page }) => {
  const tsa = await startLocalAuthority();
  const working = tsa.answer;
  tsa.answer = (_, response) => response.writeHead(503).end();
  const server = await startServer({ dataDir: await dataWithSealedDay() });
  try {
    await signIn(page, server);
    await page.goto(`${server.url}/audit`);
    const panel = page.getByRole("region", { name: "Timestamps" });
    await expect(panel.getByText("Off", { exact: true })).toBeVisible();

    await panel.getByRole("button", { name: "Use another authority" }).click();
    await page.getByRole("dialog").getByLabel("URL").fill(tsa.url);
    await page.getByLabel("Root certificate").fill(tsa.certificates);
    await page.getByRole("button", { name: "Use this authority" }).click();
    await expect(panel).toContainText("The authority answered HTTP 503.");
    await expect(panel).toContainText("from 2026-01-05");
    expect(await seriousViolations(page)).toEqual([]);

    tsa.answer = working;
    await panel.getByRole("button", { name: "Try now" }).click();
    await expect(panel).toContainText("by signer");
    await panel.getByRole("button", { name: "Turn off" }).click();
    await expect(panel.getByText("Off", { exact: true })).toBeVisible();
  } finally {
    await server.stop();
    tsa.close();
    await rm(server.dataDir, { recursive: true, force: true });
  }
});
