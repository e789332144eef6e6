import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { runCli, scratchDir } from "./support/cli";
import { startServer, type TestServer } from "./support/server";
import { expect, type Page, test } from "./support/test";
import { ADMIN, signIn, submitCredentials } from "./support/users";

async function createFirstUser(page: Page, server: TestServer): Promise<void> {
  await page.goto(String(server.setupUrl));
  await submitCredentials(page);
  await page.waitForURL((url) => url.pathname !== "/setup");
}

test.describe("one server", () => {
  test.describe.configure({ mode: "serial" });
  let server: TestServer;
  test.beforeAll(async () => {
    server = await startServer();
  });
  test.afterAll(() => server.stop());

  test("only the printed link creates the first user, and only once", async ({ page }) => {
    await page.goto(server.url);
    await expect(page.getByRole("heading", { name: "No users yet" })).toBeVisible();
    await page.goto(`${server.url}/setup?token=abc`);
    await expect(page.getByRole("heading", { name: "This link does not work" })).toBeVisible();

    await createFirstUser(page, server);
    await expect(page.getByText(ADMIN.email)).toBeVisible();

    await page.goto(String(server.setupUrl));
    await expect(page.getByRole("heading", { name: "The first user already exists" })).toBeVisible();
  });

  for (const host of ["127.0.0.1", "localhost"]) {
    test(`at ${host}, signing in leads back to the page asked for, and signing out closes it again`, async ({ page }) => {
      const wanted = `${server.url.replace("127.0.0.1", host)}/decisions?symbol=ACME`;
      await page.goto(wanted);
      await submitCredentials(page, { ...ADMIN, password: "not the password" });
      await expect(page.getByText("That email and password do not match.")).toBeVisible();
      await expect(page.getByLabel("Email")).toHaveValue(ADMIN.email);

      await submitCredentials(page);
      await expect(page).toHaveURL(wanted);

      await page.getByRole("button", { name: "Sign out" }).click();
      await expect(page).toHaveURL(/\/sign-in$/);
      await page.goto(wanted);
      await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
    });
  }

  test("a page may not be framed by another site", async ({ request }) => {
    const response = await request.get(`${server.url}/sign-in`);
    expect(response.headers()["content-security-policy"]).toContain("frame-ancestors 'none'");
  });

  test("a second server on the same port says that it is taken", async () => {
    const { status, stderr } = await runCli(server.dataDir, ["serve", "--port", new URL(server.url).port]);
    expect(stderr).toContain("the port is in use");
    expect(status).toBe(2);
  });
});

test("two servers started together on new data share a session, and stop cleanly", async ({ page }) => {
  const dataDir = scratchDir();
  const [first, second] = await Promise.all([startServer({ dataDir }), startServer({ dataDir })]);
  try {
    await signIn(page, first);
    await page.goto(`${second.url}/decisions`);
    await expect(page.getByText(ADMIN.email)).toBeVisible();
  } finally {
    expect(await Promise.all([first.stop("SIGTERM"), second.stop("SIGINT")])).toEqual([0, 0]);
    await rm(dataDir, { recursive: true });
  }
});

test("sign-in works at the public address, behind a proxy that replaces the Host header", async ({ page }) => {
  const proxy = createServer();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const publicUrl = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const server = await startServer({ env: { COUNTERSIGN_PUBLIC_URL: publicUrl } });
  proxy.on("request", (incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, host: new URL(server.url).host } };
    const upstream = request(server.url + incoming.url, options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
  });
  try {
    await createFirstUser(page, server);
    await expect(page).toHaveURL(`${publicUrl}/`);
    await expect(page.getByText(ADMIN.email)).toBeVisible();
  } finally {
    proxy.close().closeAllConnections();
    await server.stop();
  }
});
