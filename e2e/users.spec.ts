import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { ADMIN, addUser, signIn, submitCredentials } from "./support/users";

test.describe.configure({ mode: "serial" });
let server: TestServer;
test.beforeAll(async () => {
  server = await startServer();
  const mandate = join(server.dataDir, "mandate.json");
  writeFileSync(mandate, JSON.stringify({ symbols: ["X"] }));
  for (const id of ["north", "south"])
    await server.cli("account", "add", id, "--venue", "paper", "--cash", "1000", "--mandate", mandate);
});
test.afterAll(() => server.stop());

async function choosePassword(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await page.getByLabel("Password").fill("a password of my own");
  await page.getByRole("button", { name: "Set password" }).click();
  await expect(page.getByRole("button", { name: "Sign out" })).toBeVisible();
}

test("an admin adds an analyst who sees one account, until that is changed and then ended", async ({ page, browser }) => {
  await signIn(page, server);
  await page.goto(`${server.url}/settings/users`);
  await page.getByRole("button", { name: "Add user" }).click();
  await page.getByLabel("Email").fill("analyst@example.com");
  await page.getByLabel("Reach").selectOption("some");
  await page.getByRole("checkbox", { name: "north" }).check();
  await page.getByRole("button", { name: "Add and make link" }).click();
  const link = await page.getByLabel("One-time link").inputValue();
  await page.keyboard.press("Escape");

  const analyst = await (await browser.newContext()).newPage();
  await choosePassword(analyst, link);
  await analyst.goto(`${server.url}/accounts`);
  await expect(analyst.getByRole("main")).toContainText("north");
  await expect(analyst.getByRole("main")).not.toContainText("south");
  await analyst.goto(`${server.url}/settings/users`);
  await expect(analyst.getByRole("heading", { name: "Not open to your role" })).toBeVisible();
  await expect(analyst.getByRole("navigation", { name: "Settings" }).getByRole("link")).toHaveText(["Sessions"]);

  await page.getByRole("button", { name: "Edit analyst@example.com" }).click();
  await page.getByRole("checkbox", { name: "south" }).check();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("cell", { name: "north, south" })).toBeVisible();
  await analyst.goto(`${server.url}/accounts`);
  await expect(analyst.getByRole("main")).toContainText("south");

  await page.getByRole("button", { name: `Edit ${ADMIN.email}` }).click();
  await page.getByLabel("Role").selectOption("analyst");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toContainText("is the last admin");
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Sessions" }).click();
  await page.getByRole("button", { name: /^Revoke analyst@/ }).click();
  await page.getByRole("button", { name: "Revoke session" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await analyst.goto(link);
  await expect(analyst.getByRole("heading", { name: "This link does not work" })).toBeVisible();
  await analyst.goto(`${server.url}/accounts`);
  await expect(analyst).toHaveURL(/\/sign-in/);
  await analyst.context().close();
});

test("an agent key opens the API until it is revoked, and never the console", async ({ page, request }) => {
  await signIn(page, server);
  await page.goto(`${server.url}/settings/keys`);
  await page.getByRole("button", { name: "Add key" }).click();
  await page.getByRole("checkbox", { name: "north" }).check();
  await page.getByRole("button", { name: "Make key" }).click();
  const key = await page.getByRole("textbox", { name: /^Key/ }).inputValue();
  await page.keyboard.press("Escape");

  const bearer = { authorization: `Bearer ${key}` };
  const sessionCookie = (await page.context().cookies()).find(({ name }) => name.endsWith("session_token"));
  expect(sessionCookie).toBeDefined();
  for (const headers of [bearer, { cookie: `${sessionCookie?.name}=${key}` }]) {
    for (const path of ["/decisions", "/settings/keys"]) {
      expect((await request.get(server.url + path, { headers, maxRedirects: 0 })).headers().location).toContain("/sign-in");
    }
    expect((await request.get(`${server.url}/live/listDecisions`, { headers })).status()).toBe(401);
  }

  const apiStatus = async () => (await request.get(`${server.url}/api/v1/decisions`, { headers: bearer })).status();
  expect(await apiStatus()).toBe(200);
  await page.getByRole("button", { name: "Revoke agent-1" }).click();
  await page.getByRole("button", { name: "Revoke key" }).click();
  await expect(page.getByRole("cell", { name: "Revoked" })).toBeVisible();
  expect(await apiStatus()).toBe(401);
});

test("ten wrong passwords say when to retry, and the command line is a way back in", async ({ page }) => {
  const user = await addUser(server, "operator");
  await page.goto(`${server.url}/sign-in`);
  for (let attempt = 0; attempt < 10; attempt++) {
    await submitCredentials(page, { ...user, password: "not the password" });
    await expect(page.getByLabel("Password")).toHaveValue("");
  }
  await submitCredentials(page, user);
  await expect(page.getByText(/Too many attempts failed. Try again in \d minutes./)).toBeVisible();

  await choosePassword(page, (await server.cli<{ link: string }>("user", "reset", user.email)).link);
  await page.goto(`${server.url}/settings/sessions`);
  await page.getByLabel("Current password").fill("a password of my own");
  await page.getByLabel("New password").fill("yet another password");
  await page.getByRole("button", { name: "Change password" }).click();
  await expect(page.getByText("Your password is changed")).toBeVisible();
});
