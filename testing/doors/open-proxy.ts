import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { createProxyServer } from "@/lib/doors/proxy/server";
import { closeUpstreams } from "@/lib/doors/proxy/upstream";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { startFakeAlpaca } from "../fakes/alpaca/fake-alpaca";
import { fakeMcpCommand } from "../fakes/alpaca/fake-mcp-command";
import { temporaryPath } from "../support/database";
import { ACCOUNT, AGENT } from "../support/desk";

export const ENTRY = { symbol: "ACME", side: "buy", qty: "4", stop_loss_stop_price: "98", take_profit_limit_price: "110" };

export async function openProxy(command = fakeMcpCommand(["get_something_new"]), agent = AGENT) {
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const fake = await startFakeAlpaca({ clock });
  const env = { ...fake.env, COUNTERSIGN_ALPACA_MCP: JSON.stringify(command) };
  const desk = await openDesk({ location: temporaryPath(), clock, env, publicUrl: () => "http://127.0.0.1:4400" });
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(async () => {
    await Promise.all([client.close(), closeUpstreams({ desk }), desk.close()]);
    await fake.close();
  });
  const mandate = mandateSchema.parse({ symbols: ["ACME", "BTC/USD"], approvalNotional: 2000 });
  const broker = { accountId: fake.accountId, live: false };
  await openAccount(desk, COMMAND_LINE, { venue: "alpaca", id: ACCOUNT, mandate, ...broker });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await (await createProxyServer({ desk, log: pino({ level: "silent" }) }, agent, ACCOUNT)).connect(far);
  await client.connect(near);
  /** At the default pace the calls stay inside the broker's rate limit. */
  async function call(name: string, args = {}, pauseMs = 10_000) {
    clock.advanceMs(pauseMs);
    const [first] = (await client.callTool({ name, arguments: args })).content;
    return JSON.parse(first?.type === "text" ? first.text : "null");
  }
  async function look() {
    await call("get_account_info");
    await call("get_all_positions");
    await call("get_stock_latest_quote", { symbols: "ACME" });
  }
  const stops = () => fake.openOrders().filter(({ type }) => type === "stop");
  return { desk, fake, clock, client, call, look, stops };
}
