import type { BarRange, Bars } from "../bars/bar";
import type { StrategyCandidate } from "./candidate";
import type { Costs } from "./costs";
import { nextSignal, type Signals } from "./signals";

type ExitReason = "stop" | "target" | "time" | "end_of_data";

export interface BacktestTrade {
  /** The signal was the bar before. */
  entryIndex: number;
  exitIndex: number;
  /** Both prices include slippage. */
  entryPrice: number;
  exitPrice: number;
  exitReason: ExitReason;
  /** As a share of the stake, after fees and slippage. */
  netReturn: number;
}

interface BacktestMarket {
  bars: Bars;
  /** The ATR at each bar's close. A bar without one gives no entry. */
  atr: Float64Array;
  costs: Costs;
}

/**
 * Trades one position at a time with a fixed stake, and writes each bar's marked-to-market return into `returns`,
 * which starts at `range.from` and must hold zeros.
 */
export function runTrades(
  market: BacktestMarket,
  candidate: StrategyCandidate,
  signals: Signals,
  range: BarRange,
  returns: Float64Array,
): BacktestTrade[] {
  const trades: BacktestTrade[] = [];
  let signal = nextSignal(signals, range.from);
  while (signal < range.to - 1) {
    if (!((market.atr[signal] as number) > 0)) {
      signal = nextSignal(signals, signal + 1);
      continue;
    }
    const trade = holdPosition(market, candidate, signal, range, returns);
    trades.push(trade);
    signal = nextSignal(signals, trade.exitIndex);
  }
  return trades;
}

function holdPosition(
  { bars, atr, costs }: BacktestMarket,
  { entry_condition: entry, exit_condition: exit }: StrategyCandidate,
  signal: number,
  range: BarRange,
  returns: Float64Array,
): BacktestTrade {
  // Prices are multiplied by `side`, so that a short is the same arithmetic as a long: up is good.
  const side = entry.direction === "long" ? 1 : -1;
  const worst = side === 1 ? bars.low : bars.high;
  const best = side === 1 ? bars.high : bars.low;
  const fee = costs.feeBps / 10_000;
  const slippage = (side * costs.slippageBps) / 10_000;
  const unit = atr[signal] as number;
  const entryIndex = signal + 1;
  const entryPrice = (bars.open[entryIndex] as number) * (1 + slippage);
  const start = side * entryPrice;
  const trail = (exit.trailing_stop_atr ?? Infinity) * unit;
  const target = start + (exit.take_profit_atr ?? Infinity) * unit;
  const timeUp = signal + (exit.max_holding_bars ?? bars.close.length);
  const last = Math.min(timeUp, range.to - 1);
  let stop = start - Math.min((exit.stop_loss_atr ?? Infinity) * unit, trail);
  let booked = 0;

  for (let index = entryIndex; ; index++) {
    const open = side * (bars.open[index] as number);
    const peak = side * (best[index] as number);
    let price = side * (bars.close[index] as number);
    let exitReason: ExitReason | null = null;
    // A bar does not say which of its extremes came first, so the stop is taken, unless it opened past the target.
    if (open < target && side * (worst[index] as number) <= stop) {
      price = Math.min(open, stop);
      exitReason = "stop";
    } else if (peak >= target) {
      price = Math.max(open, target);
      exitReason = "target";
    } else if (index === last) exitReason = index === timeUp ? "time" : "end_of_data";

    if (exitReason) {
      const exitPrice = side * price * (1 - slippage);
      const netReturn = (side * exitPrice - start - fee * exitPrice) / entryPrice - fee;
      returns[index - range.from] = netReturn - booked;
      return { entryIndex, exitIndex: index, entryPrice, exitPrice, exitReason, netReturn };
    }
    const marked = (price - start) / entryPrice - fee;
    returns[index - range.from] = marked - booked;
    booked = marked;
    if (peak - trail > stop) stop = peak - trail;
  }
}
