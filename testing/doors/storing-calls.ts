const day = (index: number) => new Date(Date.UTC(2024, 0, 1 + index)).toISOString().slice(0, 10);
const returns = ["date,return", ...Array.from({ length: 400 }, (_, index) => `${day(index)},${Math.sin(index) / 100}`)].join(
  "\n",
);

/** A call of each tool that stores something. `id` is new each time, so that none is a repeat. */
export const storingCalls = (snapshotId: string, id: string): Record<string, Record<string, unknown>> => ({
  snapshot: {},
  propose: { snapshotId, requestId: id, action: { type: "no_trade" } },
  evaluate: { snapshotId, requestId: id, action: { type: "no_trade" } },
  remember: { id, kind: "observation", text: "Quiet open.", source: "desk" },
  recall: { snapshotId, query: "open" },
  claims: { snapshotId, parentRequest: id, items: [{ id: `claim-${id}`, text: "Thin book.", source: "scout", basis: "market" }] },
  remember_trade: {
    symbol: "X",
    strategy_name: "S",
    direction: "long",
    entry_price: 9,
    exit_price: 10,
    pnl: 1,
    market_context: "Open",
    trade_id: id,
  },
  create_trading_plan: { trigger_type: "market_condition", trigger_condition: "{}", planned_action: "{}", reasoning: "Always." },
  validate_strategy: { content: returns, format: "returns", strategy_name: id },
});
