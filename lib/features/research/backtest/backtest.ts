import { refusal } from "@/lib/core/errors";
import type { BarRange, Bars } from "../bars/bar";
import type { Features } from "../bars/features";
import type { StrategyCandidate } from "./candidate";
import { type Costs, DEFAULT_COSTS } from "./costs";
import { type BacktestPerformance, backtestPerformanceOf, barsPerYearOf } from "./performance";
import { signalsOf } from "./signals";
import { type BacktestTrade, runTrades } from "./trades";

export type { BacktestPerformance, BacktestTrade };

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
