import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { addUser, submitCredentials } from "./support/users";

test("an analyst goes from sign-in to the decisions behind a reason", async ({ page }) => {
  const server = await startServer({ demoDecisions: 40 });
  try {
    const analyst = await addUser(server, "analyst");
    await page.goto(server.url);
    await submitCredentials(page, analyst);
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
