import { expect, test } from "@playwright/test";
import { startServer } from "./support/server";
import { addUser, signInAs } from "./support/users";

test("an analyst goes from sign-in to the decisions behind a reason", async ({ page }) => {
  test.setTimeout(120_000);
  const server = await startServer({ demoDecisions: 40 });
  try {
    await signInAs(page, server, await addUser(server, "analyst"));
    await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: "Why not?" }).click();
    await page.waitForURL(/why-not/);
    await page
      .getByRole("listitem", { name: "State" })
      .getByRole("link", { name: /Abstained/ })
      .click();
    await expect(page.getByRole("table", { name: "Decisions of the stage" }).getByRole("link").first()).toBeVisible();

    const reason = page
      .getByRole("region", { name: "Abstained", exact: true })
      .getByRole("link", { name: /^The .*\d$/ })
      .first();
    const count = Number(/\d+$/.exec(await reason.innerText())?.[0]);
    await reason.click();
    await page.waitForURL(/\/decisions\?.*verdict=abstained/);
    const rows = page.getByRole("main").locator("tbody tr");
    await expect(rows).toHaveCount(count);
    await expect(rows.filter({ hasText: "Abstained" })).toHaveCount(count);
    await rows.locator('a[href^="/decisions/"]').first().click();
    await page.waitForURL(/\/decisions\/.+/);
    await expect(page.getByRole("main")).toContainText("so the gate abstained");
  } finally {
    await server.stop();
  }
});
