import { randomBytes } from "node:crypto";
import { type APIRequestContext, type Page, request } from "@playwright/test";
import type { UserRole } from "@/lib/features/access/reach";
import type { TestServer } from "./server";

export const ADMIN = { email: "admin@example.com", password: "correct horse battery" };

type User = typeof ADMIN;

export async function submitCredentials(page: Page, user: User = ADMIN): Promise<void> {
  await page.getByLabel("Email").fill(user.email);
  await page.getByLabel("Password").fill(user.password);
  await page.getByRole("button", { name: /^(Sign in|Create user)$/ }).click();
}

/** Submits a page's form as a browser without scripts does, which saves drawing that page and the next. */
async function postCredentials(client: APIRequestContext, url: string, user: User): Promise<void> {
  const html = await (await client.get(url)).text();
  const inputs = html.matchAll(/<input type="hidden" name="([^"]+)"(?: value="([^"]*)")?/g);
  const hidden = Object.fromEntries([...inputs].map(([, name, value = ""]) => [name, value.replaceAll("&quot;", '"')]));
  const headers = { origin: new URL(url).origin };
  const answer = await client.post(url, { multipart: { ...hidden, ...user }, headers, maxRedirects: 0 });
  if (answer.status() !== 303) throw new Error(`${url} answered ${answer.status()}, and did not sign ${user.email} in.`);
}

/** Gives the one-time link at which the new user chooses a password. */
async function invite(server: TestServer, email: string, role: UserRole, accounts: string[] = []): Promise<string> {
  const reach = accounts.flatMap((account) => ["--account", account]);
  return (await server.cli<{ link: string }>("user", "add", email, "--role", role, ...reach)).link;
}

const newUser = (role: UserRole): User => ({ ...ADMIN, email: `${role}-${randomBytes(3).toString("hex")}@example.com` });

/** Adds a user who has an address of their own and a password. */
export async function addUser(server: TestServer, role: UserRole): Promise<User> {
  const user = newUser(role);
  const client = await request.newContext();
  await postCredentials(client, await invite(server, user.email, role), user);
  await client.dispose();
  return user;
}

/** Signs the page's browser in as a new user, in place of any other, and gives that user's address. It opens no page. */
export async function signInAs(page: Page, server: TestServer, role: UserRole, accounts?: string[]): Promise<string> {
  const user = newUser(role);
  await page.context().clearCookies();
  await postCredentials(page.request, await invite(server, user.email, role, accounts), user);
  return user.email;
}

/** Signs the page's browser in as the administrator, who is added if missing. It opens no page. */
export async function signIn(page: Page, server: TestServer): Promise<void> {
  const { users } = await server.cli<{ users: { email: string }[] }>("user", "list");
  const exists = users.some(({ email }) => email === ADMIN.email);
  await postCredentials(page.request, exists ? `${server.url}/sign-in` : await invite(server, ADMIN.email, "admin"), ADMIN);
}
