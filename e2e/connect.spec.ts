import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";
import { seriousViolations } from "./support/axe";
import { runCliJson } from "./support/cli";
import { startServer } from "./support/server";
import { expect, test } from "./support/test";
import { signIn, signInAs } from "./support/users";

const run = promisify(execFile);

test("what the Connect page gives works as it stands, and each call shows as it arrives", async ({ page }) => {
  const server = await startServer();
  const snippet = (label: string | RegExp) => page.getByRole("figure", { name: label }).locator("pre").innerText();
  const calls = page.getByRole("list", { name: "Latest calls" }).getByRole("listitem");
  const status = page.getByRole("region", { name: "Calls" }).getByRole("status");
  async function choose(name: string) {
    const link = page.getByRole("navigation", { name: "Ways to connect" }).getByRole("link", { name, exact: true });
    await link.click();
    await expect(link).toHaveAttribute("aria-current", "true");
  }
  async function snapshotOver(transport: StdioClientTransport | StreamableHTTPClientTransport) {
    const client = new Client({ name: "connect-test", version: "1" });
    await client.connect(transport);
    try {
      const { tools } = await client.listTools();
      const name = String(tools.find((tool) => tool.name.endsWith("snapshot"))?.name);
      expect((await client.callTool({ name, arguments: {} })).structuredContent).toMatchObject({ account: "main" });
    } finally {
      await client.close();
    }
  }

  try {
    await signIn(page, server);
    await page.goto(server.url);
    await page.getByRole("link", { name: "Connect", exact: true }).click();
    await expect(page.getByRole("heading", { name: "No account to connect to" })).toBeVisible();

    const mandate = join(server.dataDir, "mandate.json");
    writeFileSync(mandate, '{"symbols": ["X"]}');
    await server.cli("paper", "quote", "X", "--bid", "10", "--ask", "10");
    for (const id of ["idle", "main"])
      await server.cli("account", "add", id, "--venue", "paper", "--cash", "100", "--mandate", mandate);
    await page.reload();
    await page.getByRole("combobox", { name: "Account" }).selectOption("main");
    await expect(page.getByRole("figure", { name: "Claude Code" })).toContainText("--account main");
    await expect(status).toContainText("Waiting for the first call");

    const local = JSON.parse(await snippet(/Claude Desktop/)).mcpServers.countersign;
    expect([local.command, local.args[0], local.env.COUNTERSIGN_DATA].filter((path) => !isAbsolute(path))).toEqual([]);
    await snapshotOver(new StdioClientTransport({ ...local, cwd: "/" }));
    await expect(status).toContainText("A call arrived from local");

    await choose("MCP over HTTP");
    await page.getByRole("button", { name: "Make an agent key" }).click();
    await expect(page.getByText("The new key is filled in below")).toBeVisible();
    const { url, headers } = JSON.parse(await snippet(".mcp.json")).mcpServers.countersign;
    await snapshotOver(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    await expect(status).toContainText("A call arrived from agent-1");

    await choose("Python");
    writeFileSync(join(server.dataDir, "first_call.py"), await snippet("first_call.py"));
    expect((await run("sh", ["-c", await snippet("Run it")], { cwd: server.dataDir })).stdout).toMatch(/^no_trade http/);

    // Inside the package, `countersign/client` resolves through its own exports.
    await choose("TypeScript");
    const env = { COUNTERSIGN_KEY: headers.Authorization.replace("Bearer ", "") };
    const { stdout } = await run(process.execPath, ["--input-type=module", "-e", await snippet("first-call.mts")], { env });
    expect(stdout).toMatch(/^no_trade http/);
    await expect(calls.filter({ hasText: "propose" })).toHaveCount(2);
    await expect(calls.first().getByRole("link")).toHaveAttribute("href", new URL(stdout.split(" ")[1]).pathname);
    expect(await seriousViolations(page)).toEqual([]);

    await page.reload();
    await expect(status).toContainText("Waiting for a new call");
    await expect(page.getByRole("main")).not.toContainText(env.COUNTERSIGN_KEY);

    await page.goto(`${server.url}/connect?account=nobody`);
    await expect(page.getByRole("heading", { name: "No such account" })).toBeVisible();
    await signInAs(page, server, "analyst");
    await page.goto(`${server.url}/connect`);
    await expect(page.getByRole("heading", { name: "Not open to your role" })).toBeVisible();
  } finally {
    await server.stop();
  }
});

test("an Alpaca account is offered the proxy, whose first reading shows by its tool's name", async ({ page }) => {
  test.skip(Boolean(process.env.COUNTERSIGN_E2E_URL), "It needs a server whose environment names the fake broker.");
  const fake = await startFakeAlpaca({ accountId: "PA1" });
  const env = { ...fake.env, COUNTERSIGN_ALPACA_MCP: JSON.stringify(fakeMcpCommand([])) };
  const server = await startServer({ env });
  const client = new Client({ name: "connect-test", version: "1" });
  try {
    const mandate = join(server.dataDir, "mandate.json");
    writeFileSync(mandate, '{"symbols": ["ACME"]}');
    await runCliJson(
      server.dataDir,
      ["account", "add", "broker", "--venue", "alpaca", "--account-id", "PA1", "--mandate", mandate],
      env,
    );
    await signIn(page, server);
    await page.goto(`${server.url}/connect`);

    const config = JSON.parse(
      await page
        .getByRole("figure", { name: /Claude Desktop/ })
        .locator("pre")
        .innerText(),
    ).mcpServers.alpaca;
    // The bridge is given the fake's addresses too, in case it ever hosted a server of its own.
    await client.connect(new StdioClientTransport({ ...config, env: { ...env, ...config.env }, cwd: "/" }));
    await client.callTool({ name: "get_account_info", arguments: {} });

    await expect(page.getByRole("list", { name: "Latest calls" })).toContainText("get_account_info");
    expect(await page.content()).not.toContain(fake.env.ALPACA_SECRET_KEY);
  } finally {
    await client.close();
    await server.stop();
    await fake.close();
  }
});
