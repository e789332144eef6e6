// @module-tag slow
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";
import { bundled } from "@/testing/support/test-bundle";

test("after init, a bare proxy command hosts its own server and trades over stdio", async () => {
  const fake = await startFakeAlpaca();
  onTestFinished(fake.close);
  const { env, json } = openScratch();
  Object.assign(env, fake.env, { COUNTERSIGN_ALPACA_MCP: JSON.stringify(fakeMcpCommand()) });
  await json("proxy", "init", "--account-id", fake.accountId, "--symbols", "ACME");

  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  const args = [bundled("countersign"), "proxy", "--port", "0"];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: env as Record<string, string>, stderr: "ignore" }),
  );
  const call = async (name: string, given = {}) => (await client.callTool({ name, arguments: given })).structuredContent;

  expect((await client.listTools()).tools).toHaveLength(75);
  expect(await call("get_account_info")).toMatchObject({ _alpaca_mcp_security: {}, data: { account_number: fake.accountId } });
  await call("get_all_positions");
  await call("get_stock_latest_quote", { symbols: "ACME" });
  const order = { symbol: "ACME", side: "buy", qty: "2" };
  expect(await call("place_stock_order", order)).toMatchObject({ denied_rules: ["stop_required"] });
  const protectedOrder = { ...order, stop_loss_stop_price: "98" };
  expect(await call("place_stock_order", protectedOrder)).toMatchObject({ order_placed: true });
  expect(await call("place_stock_order", protectedOrder)).toMatchObject({ replayed: true });
  expect(fake.orders()).toHaveLength(1);
});
