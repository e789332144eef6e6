import type { Mood } from "../outcomes/score";

export interface TrackRecord extends Mood {
  /** Of the strategy, in the symbol. */
  trades: number;
  /** Of the strategy, in the present regime and any symbol. */
  regimeTrades: number;
}

export interface Legitimacy {
  score: number;
  tier: "full" | "reduced" | "skip";
  multiplier: number;
  factors: Record<keyof typeof PERCENT_WEIGHTS, number>;
}

const PERCENT_WEIGHTS = {
  sample_sufficiency: 30,
  memory_quality: 15,
  regime_confidence: 25,
  streak_state: 15,
  drawdown_state: 15,
} as const;

const RISING = [0.1, 0.4, 0.7, 1];
const rung = (value: number, thresholds: readonly number[], scores: readonly number[]): number =>
  scores[thresholds.filter((threshold) => value >= threshold).length] ?? 0;

/** TradeMemory's score, on its thresholds. It counts experience, and never looks at whether the strategy wins. */
export function legitimacyOf({ trades, regimeTrades, consecutiveLosses, drawdown }: TrackRecord): Legitimacy {
  const factors = {
    sample_sufficiency: rung(trades, [5, 15, 30], RISING),
    // A constant in TradeMemory too.
    memory_quality: 1,
    regime_confidence: rung(regimeTrades, [2, 5, 10], RISING),
    streak_state: rung(consecutiveLosses, [1, 3, 5], [1, 0.8, 0.5, 0.2]),
    drawdown_state: rung(drawdown, [0.05, 0.1, 0.2], RISING.toReversed()),
  };
  const names = Object.keys(factors) as (keyof typeof factors)[];
  // Whole thousandths, so that a score exactly on a tier's edge is not lost to rounding.
  const score = names.reduce((total, name) => total + Math.round(factors[name] * 10) * PERCENT_WEIGHTS[name], 0) / 1000;
  if (score >= 0.7) return { score, factors, tier: "full", multiplier: 1 };
  return score >= 0.4 ? { score, factors, tier: "reduced", multiplier: 0.5 } : { score, factors, tier: "skip", multiplier: 0 };
}
