import { z } from "zod";
import { averagesOf, type Performance, readPerformance } from "@/lib/features/memory/scores/read-record";
import { accountTool, scopeOf, scopeSchema } from "./account-tool";
import { figure, NO_STRATEGY, nullableNumber } from "./fields";

const result = z.object({ id: z.string(), pnl: z.number() });
const figuresSchema = z.object({
  currency: z.string(),
  trade_count: z.number(),
  win_rate: z.number().describe("Percent."),
  total_pnl: z.number(),
  avg_pnl: z.number(),
  avg_winner: z.number(),
  avg_loser: z.number(),
  best_trade: result,
  worst_trade: result,
  profit_factor: nullableNumber.describe("Null without a loss."),
});
type Figures = z.output<typeof figuresSchema>;

function figuresOf(group: Performance): Figures {
  const { currency, trades, best, worst } = group;
  const { winPercent, net, meanNet, meanWin, meanLoss, profitFactor } = averagesOf(group);
  return {
    currency,
    trade_count: trades,
    win_rate: figure(winPercent, 1),
    total_pnl: figure(net),
    avg_pnl: figure(meanNet),
    avg_winner: figure(meanWin),
    avg_loser: figure(meanLoss),
    best_trade: { id: best.id, pnl: figure(best.net) },
    worst_trade: { id: worst.id, pnl: figure(worst.net) },
    profit_factor: profitFactor && figure(profitFactor, 2),
  };
}

/** Currencies are never added, so a strategy that has several is listed once for each. No group displaces another. */
function byName(groups: readonly Performance[]): Record<string, Figures> {
  const nameOf = ({ strategy }: Performance): string => strategy ?? NO_STRATEGY;
  const uses = new Map<string, number>();
  for (const name of groups.map(nameOf)) uses.set(name, (uses.get(name) ?? 0) + 1);
  const named = new Map<string, Figures>();
  for (const group of groups) {
    let name = uses.get(nameOf(group)) === 1 ? nameOf(group) : `${nameOf(group)} (${group.currency})`;
    while (named.has(name)) name += "'";
    named.set(name, figuresOf(group));
  }
  return Object.fromEntries(named);
}

export const getStrategyPerformance = accountTool({
  name: "get_strategy_performance",
  title: "Read performance",
  description: "Gives each strategy's win rate, totals, and best and worst trade. Read `trade_count` before trusting a rate.",
  effect: "reads",
  input: scopeSchema,
  output: z.union([
    z.object({
      symbol: z.string(),
      total_closed_trades: z.number(),
      strategies: z.record(z.string(), figuresSchema),
      older_trades_left_out: z.boolean(),
    }),
    z.object({ strategy: z.string(), symbol: z.string(), trade_count: z.number(), message: z.string() }),
  ]),
  async handle(caller, input) {
    const scope = await scopeOf(caller, input);
    const { symbol = "all", strategy = "all" } = scope;
    const { groups, olderLeftOut } = await readPerformance(caller.gate, caller.actor, scope);
    if (groups.length === 0) return { strategy, symbol, trade_count: 0, message: "No closed trade matches." };
    const total = groups.reduce((count, { trades }) => count + trades, 0);
    return { symbol, total_closed_trades: total, strategies: byName(groups), older_trades_left_out: olderLeftOut };
  },
});
