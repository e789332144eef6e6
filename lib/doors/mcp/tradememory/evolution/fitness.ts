import { z } from "zod";
import type { BacktestPerformance } from "@/lib/features/research/backtest/performance";

export const fitnessSchema = z.object({
  sharpe_ratio: z.number().describe("Annual, from every bar's return, after costs."),
  win_rate: z.number(),
  profit_factor: z.number().nullable(),
  total_pnl: z.number().describe("On a fixed stake of 100, so in percent."),
  max_drawdown_pct: z.number(),
  trade_count: z.number(),
  avg_trade_pnl: z.number(),
  avg_holding_bars: z.number(),
  expectancy: z.number(),
  consecutive_losses_max: z.number(),
});
export type Fitness = z.output<typeof fitnessSchema>;

const short = (value: number): number => Number(value.toFixed(4));

export const fitnessOf = (performance: BacktestPerformance): Fitness => ({
  sharpe_ratio: short(performance.sharpe),
  win_rate: short(performance.winRate),
  profit_factor: performance.profitFactor === null ? null : short(performance.profitFactor),
  total_pnl: short(performance.totalReturnPct),
  max_drawdown_pct: short(performance.maxDrawdownPct),
  trade_count: performance.trades,
  avg_trade_pnl: short(performance.meanTradeReturnPct),
  avg_holding_bars: short(performance.meanHoldingBars),
  expectancy: short(performance.meanTradeReturnPct),
  consecutive_losses_max: performance.maxConsecutiveLosses,
});
