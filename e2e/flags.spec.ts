import { seriousViolations } from "./support/axe";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signInAs } from "./support/users";

test("an analyst goes from a flag's rate to the decisions behind it", async ({ page }) => {
  const server = await startServer({ demoDecisions: 50 });
  try {
    await signInAs(page, server, "analyst");
    await page.goto(`${server.url}/decisions`);
    await page.getByRole("link", { name: "Flag rates" }).click();

    await expect(page.getByRole("table", { name: "Flag rates by agent" })).toBeVisible();
    expect(await seriousViolations(page)).toEqual([]);
    for (const [group, row, flag, filter] of [
      ["agent", "swing-agent", "Used ineligible memory", /agent=swing-agent/],
      ["model", "scripted-mean-reversion", "Cadence", /model=scripted-mean-reversion/],
      ["mandate version", "momentum, version", "Invented rule", /account=momentum.*mandateVersion=\d/],
    ] as const) {
      const rate = page
        .getByRole("table", { name: `Flag rates by ${group}` })
        .getByRole("row", { name: row })
        .getByRole("link", { name: flag })
        .first();
      const count = Number(/\((\d+)\)/.exec(await rate.innerText())?.[1]);
      await rate.click();
      await page.waitForURL(filter);
      const rows = page.getByRole("table", { name: "Decisions", exact: true }).locator("tbody tr");
      await expect(rows).toHaveCount(count);
      await expect(rows.filter({ hasText: flag })).toHaveCount(count);
      await page.goBack();
    }

    await page.goto(`${server.url}/decisions/flags?evidence=live`);
    await expect(page.getByRole("heading", { name: "No decisions match" })).toBeVisible();
    await page.goto(`${server.url}/decisions/flags?evidence=rumour`);
    await expect(page.getByRole("main").getByRole("alert")).toContainText("evidence");
  } finally {
    await server.stop();
  }
});
