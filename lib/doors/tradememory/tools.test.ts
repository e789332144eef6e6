// @module-tag slow
import { expect, test, vi } from "vitest";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { connectHttp, connectStdio, serveHere } from "@/testing/doors/mcp-client";
import { openProxy } from "@/testing/doors/open-proxy";
import { openScratch } from "@/testing/doors/scratch";
import { ACCOUNT, AGENT } from "@/testing/support/desk";

vi.setConfig({ testTimeout: 90_000 });

const market = { market_context: "London open", context_regime: "trending_up" };
const trade = (pnl: number, fields = {}) => ({
  ...{ symbol: "xauusd", direction: "Long", entry_price: 2000, exit_price: 2000 + pnl, pnl, strategy_name: "Breakout" },
  ...market,
  ...fields,
});
const recall = { symbol: "XAUUSD", ...market };

async function setUp() {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  await scratch.addAccount("B", 1000);
  const url = `${(await serveHere(scratch.env)).origin}/mcp`;
  const connect = async (account: string) => connectHttp(url, await scratch.addKey("agent", account));
  return { scratch, connect, ...(await connect("A")) };
}

test("with an empty data directory, a client remembers trades and recalls the loss first", async () => {
  const { call, client } = await connectStdio(["mcp", "--port", "0"], openScratch().env);
  await call("remember_trade", trade(300, { pnl_r: 3, trade_id: "win" }));
  const loss = await call("remember_trade", trade(-100, { pnl_r: -1, reflection: "Chased the gap." }));
  await call("remember_trade", trade(50, { pnl_r: null, reflection: null }));

  expect(loss).toMatchObject({ status: "stored", symbol: "XAUUSD", direction: "long" });
  expect(await call("recall_memories", { ...recall, order: "losses_first" })).toMatchObject({
    matches_found: 4,
    memories: {
      0: {
        memory_id: loss.memory_id,
        pnl: -100,
        reflection: "Chased the gap.",
        components: { Sim: 1, Aff: 1 },
        context_drift: { delta_s: 0 },
      },
    },
  });
  expect(await call("recall_memories", recall)).toMatchObject({ memories: { 0: { memory_id: "win" } } });
  expect(client.getInstructions()).toContain('recall_memories with order "losses_first"');
});

test("each reading tool answers on an empty account, and then gives the trades' figures", async () => {
  const { call } = await setUp();
  const scored = { symbol: "XAUUSD", strategy_name: "Breakout" };
  expect(await call("get_strategy_performance")).toMatchObject({ strategy: "all", trade_count: 0 });
  expect(await call("get_behavioral_analysis")).toMatchObject({ status: "no_data" });
  expect(await call("get_agent_state")).toMatchObject({ current_equity: 10000, recommended_action: "normal" });
  expect(await call("recall_memories", recall)).toMatchObject({ memories: [], drift_summary: { avg_delta_s: 0 } });
  expect(await call("compute_dqs", { ...scored, direction: "long" })).toMatchObject({
    dqs_score: 5.6,
    validated: false,
    warning: expect.stringContaining("invalid"),
  });

  const held = (from: string, to: string) => ({ entry_timestamp: `2025-03-03 ${from}`, exit_timestamp: `2025-03-03T${to}` });
  await call("remember_trade", trade(1000, { trade_id: "w", ...held("09:00:00", "11:00:00+01:00") }));
  await call("remember_trade", trade(-1100, { trade_id: "l", reflection: "No stop.", ...held("11:00:00", "13:00:00Z") }));
  await call("remember_trade", trade(0.1 + 0.2 - 0.3 - 1e-12, { strategy_name: "Fade", currency: "EUR" }));
  await call("remember_trade", trade(5, { currency: "EUR", symbol: "DAX" }));

  expect(await call("get_strategy_performance", { strategy_name: "Breakout" })).toMatchObject({
    total_closed_trades: 3,
    strategies: {
      "Breakout (USD)": {
        win_rate: 50,
        total_pnl: -100,
        avg_pnl: -50,
        profit_factor: 0.91,
        worst_trade: { id: "l", pnl: -1100 },
      },
      "Breakout (EUR)": { total_pnl: 5, profit_factor: null },
    },
  });
  expect(await call("get_behavioral_analysis", { ...scored, symbol: "xauusd" })).toMatchObject({
    behaviors: [{ avg_hold_winners: 3600, avg_hold_losers: 7200, disposition_ratio: 0.5, sample_size: 2 }],
  });
  expect(await call("get_agent_state")).toMatchObject({ current_equity: 9900, peak_equity: 11000, drawdown_pct: 0.1 });
  expect(await call("get_trade_reflection", { trade_id: "l" })).toMatchObject({ pnl: -1100, lessons: "No stop." });
  expect(await call("check_trade_legitimacy", { strategy_name: "Breakout", current_regime: "trending_up" })).toMatchObject({
    legitimacy_score: 0.49,
    validated: false,
    context: { total_trades: 2, regime_trades: 3, win_rate: 0.5 },
  });
});

test("a repeat adds nothing, a fault stores nothing, and no other account or earlier snapshot sees a trade", async () => {
  const { call, connect } = await setUp();
  const { id: snapshot_id } = await call("snapshot");
  const first = await call("remember_trade", trade(-1, { trade_id: "t" }));
  const faultOf = async (fields: object) => JSON.stringify(await call("remember_trade", trade(1, fields)));

  expect(await call("remember_trade", trade(-1, { trade_id: "t" }))).toEqual({ ...first, receipt: expect.anything() });
  expect(await faultOf({ trade_id: "t" })).toContain("request_conflict");
  expect(await faultOf({ direction: "up" })).toContain("direction: ");
  expect(await faultOf({ timestamp: "03/04/2025" })).toContain("timestamp: expected a time");
  expect(await faultOf({ timestamp: "2999-01-01T00:00:00" })).toMatch(/timestamp: .* future/);
  expect(await faultOf({ pnlr: 1 })).toContain("pnlr: unknown key");
  expect(await call("get_strategy_performance")).toMatchObject({ total_closed_trades: 1 });
  expect(await call("recall_memories", { ...recall, snapshot_id })).toMatchObject({ memories: [] });

  const other = await connect("B");
  expect(await other.call("recall_memories", recall)).toMatchObject({ memories: [] });
  expect(await other.call("get_trade_reflection", { trade_id: "t" })).toMatchObject({ error: { code: "not_found" } });
  expect(await other.call("get_agent_state", { account: "A" })).toMatchObject({ error: { code: "forbidden" } });
});

test("a plan waits for its conditions, names those that it cannot check, and rebuilds from the log", async () => {
  const { call, scratch } = await setUp();
  const { plan_id, message } = await call("create_trading_plan", {
    trigger_type: "market_condition",
    trigger_condition: '{"regime": "ranging", "vix_above": 30}',
    planned_action: '{"type": "skip_trade"}',
    reasoning: "Breakouts fail in a range.",
  });

  expect(message).toContain("vix_above");
  expect(await call("check_active_plans")).toMatchObject({ active_count: 1, triggered: [], pending: [{ plan_id }] });
  expect(await call("check_active_plans", { context_regime: "ranging" })).toMatchObject({
    triggered: [{ planned_action: { type: "skip_trade" }, unchecked_conditions: ["vix_above"], mandate_changed: false }],
  });
  await call("cancel_trading_plan", { plan_id });
  expect(await call("check_active_plans")).toMatchObject({ active_count: 0 });
  expect(await scratch.run("doctor")).toMatchObject({ status: 0 });
});

test("the proxy recalls its own account's trades", async () => {
  const { desk, call, client } = await openProxy();
  await rememberTrade(desk.gate, AGENT, {
    account: ACCOUNT,
    trade: { id: "t", symbol: "ACME", direction: "long", net: "-4000" },
  });

  expect(await call("recall_memories", { symbol: "ACME", market_context: "", order: "losses_first" })).toMatchObject({
    memories: [{ memory_id: "t", pnl: -4000 }, { memory_type: "semantic" }],
  });
  expect(await call("get_agent_state")).toMatchObject({ drawdown_pct: 0.4, recommended_action: "reduce_size" });
  expect(await call("get_behavioral_analysis")).toMatchObject({ count: 1 });
  expect(client.getInstructions()).toContain("losses_first");
});
