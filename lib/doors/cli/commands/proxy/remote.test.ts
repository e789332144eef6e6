// @module-tag slow
import { expect, onTestFinished, test, vi } from "vitest";
import { connectStdio, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { startFakeAlpaca } from "@/testing/fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";

test("with --url it trades with only an agent key, until that is revoked", async () => {
  const fake = await startFakeAlpaca();
  onTestFinished(fake.close);
  const server = openScratch();
  const brokerEnv = { ...fake.env, COUNTERSIGN_ALPACA_MCP: JSON.stringify(fakeMcpCommand()) };
  Object.assign(server.env, brokerEnv);
  await server.json("proxy", "init", "--account-id", fake.accountId, "--symbols", "ACME");
  const env = { ...openScratch().env, COUNTERSIGN_KEY: await server.addKey("agent", "alpaca") };
  // A server in this process takes the broker's settings from this process's environment.
  for (const [name, value] of Object.entries(brokerEnv)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { origin } = await serveHere(server.env);
  const { call } = await connectStdio(["proxy", "--url", origin, "--account", "alpaca"], env);

  await call("get_account_info");
  await call("get_all_positions");
  await call("get_stock_latest_quote", { symbols: "ACME" });
  const order = { symbol: "ACME", side: "buy", qty: "2", stop_loss_stop_price: "98" };
  expect(await call("place_stock_order", order)).toMatchObject({ order_placed: true });
  expect(fake.positions()).toEqual({ ACME: "2" });
  await server.json("key", "revoke", "agent-1");
  await expect(call("get_account_info")).rejects.toThrow("unknown or revoked");
});
