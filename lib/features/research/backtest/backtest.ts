import { refusal } from "@/lib/core/errors";
import { type BarRange, type Bars, TIMEFRAME_MS } from "../bars/bar";
import type { Features } from "../bars/features";
import type { StrategyCandidate } from "./candidate";
import { type Costs, DEFAULT_COSTS } from "./costs";
import { signalsOf } from "./signals";
import { type BacktestTrade, runTrades } from "./trades";

export interface Backtest {
  performance: BacktestPerformance;
  trades: BacktestTrade[];
  /** One per bar of the range, as a share of the stake. They add up to the trades' returns. */
  returns: Float64Array;
}

/** Starts flat and ends flat: no price outside `range` is traded. */
export function backtest(
  bars: Bars,
  features: Features,
  candidate: StrategyCandidate,
  costs: Costs = DEFAULT_COSTS,
  range: BarRange = { from: 0, to: bars.close.length },
): Backtest {
  const { from, to } = range;
  if (!(Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from <= to && to <= bars.close.length)) {
    throw refusal("invalid_input", `Bars ${from} to ${to} are not among the ${bars.close.length} that were loaded.`);
  }
  const returns = new Float64Array(to - from);
  const trades = runTrades({ bars, atr: features.atr, costs }, candidate, signalsOf(features, candidate), range, returns);
  return { performance: backtestPerformanceOf(returns, trades, barsPerYearOf(bars, range)), trades, returns };
}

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
function barsPerYearOf(bars: Bars, { from, to }: BarRange): number {
  const barMs = TIMEFRAME_MS[bars.timeframe];
  if (to <= from) return YEAR_MS / barMs;
  const spanMs = (bars.openTimeMs[to - 1] as number) - (bars.openTimeMs[from] as number) + barMs;
  return ((to - from) * YEAR_MS) / spanMs;
}

function backtestPerformanceOf(returns: Float64Array, trades: BacktestTrade[], periodsPerYear: number): BacktestPerformance {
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

export interface EquityPoint {
  /** When the bar opened. */
  timeMs: number;
  /** One stake, plus all gains and losses so far. */
  equity: number;
}

/** About `points` evenly spaced points, always with the first bar and the last. `returns` starts at bar `from`. */
export function equityCurve(bars: Bars, returns: Float64Array, from = 0, points = 300): EquityPoint[] {
  const step = Math.ceil(returns.length / points);
  const curve: EquityPoint[] = [];
  let equity = 1;
  for (let index = 0; index < returns.length; index++) {
    equity += returns[index] as number;
    if (index % step !== 0 && index !== returns.length - 1) continue;
    curve.push({ timeMs: bars.openTimeMs[from + index] as number, equity: Math.round(equity * 1e5) / 1e5 });
  }
  return curve;
}
