import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import type { UserRole } from "@/lib/features/access/reach";
import { spawnCli } from "./cli";
import type { TestServer } from "./server";

export const ADMIN = { email: "admin@example.com", password: "correct horse battery" };

export async function submitCredentials(page: Page, user: typeof ADMIN = ADMIN): Promise<void> {
  await page.getByLabel("Email").fill(user.email);
  await page.getByLabel("Password").fill(user.password);
  await page.getByRole("button", { name: /^(Sign in|Create user)$/ }).click();
}

async function enterConsole(page: Page, user: typeof ADMIN = ADMIN): Promise<void> {
  await submitCredentials(page, user);
  await page.waitForURL((url) => !["/sign-in", "/setup"].includes(url.pathname));
}

/** Follows the one-time link, and leaves the page signed in as the administrator. */
export async function createFirstUser(page: Page, server: TestServer): Promise<void> {
  if (!server.setupUrl) throw new Error("The server printed no set-up link.");
  await page.goto(server.setupUrl);
  await enterConsole(page);
}

async function addByCli(server: TestServer, user: typeof ADMIN, role: UserRole, accounts: string[] = []): Promise<void> {
  const reach = accounts.flatMap((account) => ["--account", account]);
  const child = spawnCli(server.dataDir, ["user", "add", user.email, "--role", role, ...reach, "--password-stdin"]);
  child.stdin.end(user.password);
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (status !== 0) throw new Error(`countersign user add ended with ${status}:\n${stderr}`);
}

/** A new user with an address of their own. Any user closes the set-up link, so the administrator is added first if missing. */
export async function addUser(server: TestServer, role: UserRole, accounts?: string[]): Promise<typeof ADMIN> {
  const { users } = await server.cli<{ users: unknown[] }>("user", "list");
  if (users.length === 0) await addByCli(server, ADMIN, "admin");
  const user = { email: `${role}-${randomBytes(3).toString("hex")}@example.com`, password: ADMIN.password };
  await addByCli(server, user, role, accounts);
  return user;
}

/** Replaces whatever session the page's browser had. */
export async function signInAs(page: Page, server: TestServer, user: typeof ADMIN): Promise<void> {
  await page.context().clearCookies();
  await page.goto(`${server.url}/sign-in`);
  await enterConsole(page, user);
}

/** Signs in as the administrator, who is created first if the server has no user yet. */
export async function signIn(page: Page, server: TestServer): Promise<void> {
  await page.goto(`${server.url}/sign-in`);
  if (await page.getByRole("heading", { name: "No users yet" }).isVisible()) await createFirstUser(page, server);
  else await enterConsole(page);
}
