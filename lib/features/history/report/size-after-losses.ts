import { type DecimalText, dec } from "@/lib/core/decimal";
import { type MarkedTrades, type TradeTotals, tradeTotalsOf } from "./marked-trades";
import { selectTrades } from "./selection";
import {
  MAX_PATTERN_CHANCE,
  MIN_EXCESS_POINTS,
  MIN_SAMPLE_TRADES,
  MIN_SIZED_UP,
  SIZED_UP_MULTIPLE,
  STREAK_LOSSES,
} from "./thresholds";

/** The chance of at least `k` successes in `n` trials, each with the chance `p`. */
export function binomialTail(k: number, n: number, p: number): number {
  if (k <= 0) return 1;
  if (k > n || p <= 0) return 0;
  if (p >= 1) return 1;
  // In logarithms, since (1 − p)ⁿ underflows from about a thousand trials.
  const logOdds = Math.log(p) - Math.log1p(-p);
  let logTerm = n * Math.log1p(-p);
  let tail = 0;
  for (let successes = 1; successes <= n; successes++) {
    logTerm += Math.log((n - successes + 1) / successes) + logOdds;
    if (successes >= k) tail += Math.exp(logTerm);
  }
  return Math.min(1, tail);
}

/** Counts only trades whose size is known. */
export interface SizeAfterLosses {
  finding: "too_few" | "as_usual" | "more_often";
  medianSize: DecimalText | null;
  all: { trades: number; sizedUp: number };
  afterStreak: { trades: number; sizedUp: number };
  /** What the trades sized up after a streak made. */
  sizedUpAfterStreak: TradeTotals;
  /** Of at least as many at the base rate. Null with too few trades. */
  chance: number | null;
}

/** The mandate keys that match a pattern. */
export interface SuggestedLimit {
  maxSizeAfterLosses: { losses: number; multiple: DecimalText };
}

export function sizeAfterLosses({ trades, medianSize }: MarkedTrades): SizeAfterLosses {
  const sizedUpAfterStreak = tradeTotalsOf(selectTrades(trades, { group: "sized_up_after_streak" }));
  const all = {
    trades: selectTrades(trades, { group: "sized" }).length,
    sizedUp: selectTrades(trades, { group: "sized_up" }).length,
  };
  const afterStreak = { trades: selectTrades(trades, { group: "after_streak" }).length, sizedUp: sizedUpAfterStreak.trades };
  const counts = { medianSize, all, afterStreak, sizedUpAfterStreak };
  if (afterStreak.trades < MIN_SAMPLE_TRADES) return { finding: "too_few", ...counts, chance: null };

  const chance = binomialTail(afterStreak.sizedUp, afterStreak.trades, all.sizedUp / all.trades);
  // In whole numbers, so that exactly five points is not lost to rounding.
  const excess = afterStreak.sizedUp * all.trades - all.sizedUp * afterStreak.trades;
  const farEnough = 100 * excess >= MIN_EXCESS_POINTS * afterStreak.trades * all.trades;
  return { finding: farEnough && chance <= MAX_PATTERN_CHANCE ? "more_often" : "as_usual", ...counts, chance };
}

/** Only where the habit is real and has cost money. */
export function suggestionOf({ finding, sizedUpAfterStreak: { trades, net } }: SizeAfterLosses): SuggestedLimit | null {
  if (finding !== "more_often" || trades < MIN_SIZED_UP || dec(net).gte(0)) return null;
  return { maxSizeAfterLosses: { losses: STREAK_LOSSES, multiple: SIZED_UP_MULTIPLE } };
}
