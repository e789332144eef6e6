import type { Page } from "@playwright/test";
import type { TestServer } from "./server";

export const ADMIN = { email: "admin@example.com", password: "correct horse battery" };

export async function submitCredentials(page: Page, user: typeof ADMIN = ADMIN): Promise<void> {
  await page.getByLabel("Email").fill(user.email);
  await page.getByLabel("Password").fill(user.password);
  await page.getByRole("button", { name: /^(Sign in|Create user)$/ }).click();
}

async function enterConsole(page: Page): Promise<void> {
  await submitCredentials(page);
  await page.waitForURL((url) => !["/sign-in", "/setup"].includes(url.pathname));
}

/** Follows the one-time link, and leaves the page signed in as the administrator. */
export async function createFirstUser(page: Page, server: TestServer): Promise<void> {
  if (!server.setupUrl) throw new Error("The server printed no set-up link.");
  await page.goto(server.setupUrl);
  await enterConsole(page);
}

/** Signs in as the administrator, who is created first if the server has no user yet. */
export async function signIn(page: Page, server: TestServer): Promise<void> {
  await page.goto(`${server.url}/sign-in`);
  if (await page.getByRole("heading", { name: "No users yet" }).isVisible()) await createFirstUser(page, server);
  else await enterConsole(page);
}
