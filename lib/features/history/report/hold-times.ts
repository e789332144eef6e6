import { holdMsOf, type MarkedTrade } from "./marked-trades";
import { selectTrades } from "./selection";
import { LEAST_TRADES } from "./thresholds";

/** The medians are null unless both sides have enough trades. */
export type HoldTimes = Record<"winners" | "losers", { trades: number; medianMs: number | null }>;

function medianHoldMs(trades: readonly MarkedTrade[]): number {
  const sorted = Float64Array.from(trades, (trade) => holdMsOf(trade) ?? 0).sort();
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

export function holdTimes(trades: readonly MarkedTrade[]): HoldTimes {
  const winners = selectTrades(trades, { group: "timed_winners" });
  const losers = selectTrades(trades, { group: "timed_losers" });
  const enough = Math.min(winners.length, losers.length) >= LEAST_TRADES;
  return {
    winners: { trades: winners.length, medianMs: enough ? medianHoldMs(winners) : null },
    losers: { trades: losers.length, medianMs: enough ? medianHoldMs(losers) : null },
  };
}
