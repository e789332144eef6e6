import { type BarRange, type Bars, TIMEFRAME_MS } from "../bars/bar";
import type { BacktestTrade } from "./trades";

const YEAR_MS = 365.25 * 86_400_000;

/** Returns and drawdown are shares of a fixed stake: nothing compounds. */
export interface BacktestPerformance {
  /** Annual, from the return of every bar, flat ones included, after costs. */
  sharpe: number;
  periods: number;
  periodsPerYear: number;
  trades: number;
  /** From 0 to 1. */
  winRate: number;
  /** Null when no trade lost. */
  profitFactor: number | null;
  totalReturnPct: number;
  maxDrawdownPct: number;
  meanTradeReturnPct: number;
  meanHoldingBars: number;
  maxConsecutiveLosses: number;
  /** The annual standard deviation of returns. */
  volatilityPct: number;
}

/** Counted from the bars, so that a market that closes at weekends is not credited with their hours. */
export function barsPerYearOf(bars: Bars, { from, to }: BarRange): number {
  const barMs = TIMEFRAME_MS[bars.timeframe];
  if (to <= from) return YEAR_MS / barMs;
  const spanMs = (bars.openTimeMs[to - 1] as number) - (bars.openTimeMs[from] as number) + barMs;
  return ((to - from) * YEAR_MS) / spanMs;
}

export function backtestPerformanceOf(
  returns: Float64Array,
  trades: BacktestTrade[],
  periodsPerYear: number,
): BacktestPerformance {
  let sum = 0;
  let squares = 0;
  let peak = 0;
  let drawdown = 0;
  for (let index = 0; index < returns.length; index++) {
    const value = returns[index] as number;
    sum += value;
    squares += value * value;
    if (sum > peak) peak = sum;
    else if (peak - sum > drawdown) drawdown = peak - sum;
  }
  const periods = returns.length;
  const deviation = periods > 1 ? Math.sqrt(Math.max(0, squares - (sum * sum) / periods) / (periods - 1)) : 0;
  return {
    sharpe: deviation > 0 ? (sum / periods / deviation) * Math.sqrt(periodsPerYear) : 0,
    periods,
    periodsPerYear,
    totalReturnPct: sum * 100,
    maxDrawdownPct: drawdown * 100,
    volatilityPct: deviation * Math.sqrt(periodsPerYear) * 100,
    ...tradeFigures(trades),
  };
}

function tradeFigures(trades: BacktestTrade[]) {
  let wins = 0;
  let won = 0;
  let lost = 0;
  let heldBars = 0;
  let streak = 0;
  let maxConsecutiveLosses = 0;
  for (const { netReturn, entryIndex, exitIndex } of trades) {
    if (netReturn > 0) {
      wins++;
      won += netReturn;
    } else lost -= netReturn;
    streak = netReturn < 0 ? streak + 1 : 0;
    maxConsecutiveLosses = Math.max(maxConsecutiveLosses, streak);
    heldBars += exitIndex - entryIndex + 1;
  }
  const count = Math.max(1, trades.length);
  return {
    trades: trades.length,
    winRate: wins / count,
    profitFactor: lost > 0 ? won / lost : null,
    meanTradeReturnPct: ((won - lost) / count) * 100,
    meanHoldingBars: heldBars / count,
    maxConsecutiveLosses,
  };
}
