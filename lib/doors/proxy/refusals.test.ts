// @module-tag slow
import { expect, test } from "vitest";
import { examine } from "@/db/checks/examine";
import { loadDecisionRecord } from "@/db/decision-record";
import { COMMAND_LINE } from "@/lib/core/actor";
import { listAgentCalls } from "@/lib/features/access/agent-calls";
import { loadReadings } from "@/lib/features/decisions/trace/readings";
import { ENTRY, openProxy } from "@/testing/doors/open-proxy";
import { ACCOUNT, AGENT } from "@/testing/support/desk";

test("the proxy's own refusals are logged, and shown among the account's calls and before the next order", async () => {
  const { desk, call, look } = await openProxy();
  await call("place_option_order", { symbol: "ACME260116C00100000" });
  await call("place_stock_order", { ...ENTRY, trail_percent: "1" });
  await call("get_something_new");
  await call("place_stock_order", ENTRY);
  const refused = (name: string, words: string) => ({ call: name, agent: AGENT.name, refusal: expect.stringContaining(words) });
  expect(await listAgentCalls(desk.db, COMMAND_LINE, { account: ACCOUNT })).toMatchObject([
    refused("place_stock_order", "Call get_account_info"),
    refused("get_something_new", "does not know"),
    refused("place_stock_order", "trailing"),
    refused("place_option_order", "options"),
  ]);

  await look();
  const record = await loadDecisionRecord(desk.db, (await call("place_stock_order", ENTRY)).intent_id);
  expect(record && (await loadReadings(desk.db, record)).calls).toMatchObject([
    { refusedAs: "unsupported_order", args: '{"symbol":"ACME260116C00100000"}', reply: expect.stringContaining("options") },
    { refusedAs: "unsupported_order" },
    { refusedAs: "unsupported_order" },
    { refusedAs: "snapshot_unknown", inSnapshot: false },
    ...Array(3).fill({ refusedAs: null, inSnapshot: true }),
  ]);
  await desk.gate.idle();
  expect(await examine(desk.db, async ({ findings }) => findings.listed)).toEqual([]);
});

test("a refused call is recorded whatever its name and size", async () => {
  const { desk, call } = await openProxy();
  expect((await call(`\ud800\n${"x".repeat(500)}`, { text: "y".repeat(30_000) })).error.code).toBe("unsupported_order");
  expect(await listAgentCalls(desk.db, COMMAND_LINE, { account: ACCOUNT })).toMatchObject([
    { call: `\uFFFD\uFFFD${"x".repeat(78)}` },
  ]);
});
