// @module-tag slow
import { expect, test } from "vitest";
import { serveMarket } from "@/testing/doors/evolution-tools";

const scope = { symbol: "XAUUSD", strategy_name: "Breakout" };
const pair = { symbol: "BTCUSDT" };
const trade = {
  ...scope,
  direction: "long",
  entry_price: 2000,
  exit_price: 2010,
  pnl: 10,
  market_context: "Open",
  trade_id: "t",
};
const plan = { trigger_type: "market_condition", trigger_condition: "{}", planned_action: "{}", reasoning: "Always." };
const pattern_dict = {
  entry_condition: { direction: "long", conditions: [{ field: "session", op: "eq", value: "asia" }] },
  exit_condition: { stop_loss_atr: 1.5, max_holding_bars: 4 },
};
const day = (index: number) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10);
const returns = ["date,return", ...Array.from({ length: 400 }, (_, index) => `${day(index)},${Math.sin(index) / 100}`)].join(
  "\n",
);

/** In order: a tool, its arguments, some of its answer, and the other keys that TradeMemory's clients read. */
const CALLS: [string, Record<string, unknown>, object, string][] = [
  ["remember_trade", trade, { status: "stored" }, "memory_id symbol direction strategy stored_at memory_layers"],
  [
    "recall_memories",
    { symbol: "XAUUSD", market_context: "Open" },
    { memories: expect.arrayContaining([expect.objectContaining({ memory_id: "t" })]) },
    "query_symbol query_context query_regime order memory_types_queried matches_found affective_state drift_summary",
  ],
  ["get_strategy_performance", {}, { total_closed_trades: 1 }, "symbol strategies"],
  [
    "get_trade_reflection",
    { trade_id: "t" },
    { pnl: 10 },
    "trade_id symbol direction strategy timestamp market_context reasoning exit_price exit_reasoning lessons grade tags",
  ],
  ["get_behavioral_analysis", {}, { status: "ok", count: 1 }, "behaviors"],
  [
    "get_agent_state",
    {},
    { consecutive_wins: 1 },
    "status confidence_level risk_appetite drawdown_pct consecutive_losses current_equity peak_equity recommended_action",
  ],
  ["create_trading_plan", plan, { status: "active" }, "plan_id expiry message"],
  ["check_active_plans", {}, { active_count: 1 }, "triggered pending"],
  [
    "check_trade_legitimacy",
    scope,
    { validated: false },
    "legitimacy_score tier position_multiplier factors recommendation context",
  ],
  [
    "compute_dqs",
    { ...scope, direction: "long" },
    { validated: false },
    "dqs_score tier position_multiplier factors recommendation context",
  ],
  [
    "validate_strategy",
    { content: returns, format: "returns", num_strategies: 10 },
    { verdict: "FAIL" },
    "strategy_name format tests stats disclaimer",
  ],
  ["export_audit_trail", {}, { count: 1 }, "records"],
  ["verify_audit_hash", { trade_id: "t" }, { verified: true }, "trade_id stored_hash recomputed_hash chain_entry"],
  ["verify_audit_chain", {}, { verified: true }, "checked_count first_break_at reason"],
  ["get_daily_root", { date: "2020-01-01" }, { stored_root: null }, "date has_tsa_token verified reason"],
  ["evolution_fetch_market_data", pair, { bars_count: 2160, gap_count: 0 }, "symbol timeframe start_date end_date"],
  ["evolution_discover_patterns", pair, { count: 5, tokens_used: 0, errors: [], model: null }, "patterns"],
  [
    "evolution_run_backtest",
    { pattern_dict },
    { trials_on_data: 1 },
    "pattern_id pattern_name sharpe_ratio win_rate profit_factor total_pnl max_drawdown_pct trade_count avg_trade_pnl " +
      "avg_holding_bars expectancy consecutive_losses_max",
  ],
  [
    "evolution_evolve_strategy",
    pair,
    { generations: 3, population_size: 10, total_backtests: 30, total_graduated: 0 },
    "run_id symbol timeframe per_generation graduated graveyard total_graveyard total_tokens started_at completed_at",
  ],
  ["evolution_get_log", {}, { total_runs: 1 }, "runs"],
];

test("all twenty of TradeMemory's tools answer an agent, with no model", { timeout: 180_000 }, async () => {
  const { call } = await serveMarket();
  expect(new Set(CALLS.map(([tool]) => tool)).size).toBe(20);
  for (const [tool, args, expected, keys] of CALLS) {
    const answer = await call(tool, args);
    expect(answer, `${tool}: ${JSON.stringify(answer.error)}`).toMatchObject(expected);
    expect(Object.keys(answer), tool).toEqual(expect.arrayContaining(keys.split(" ")));
  }
});
