import { dec } from "@/lib/core/decimal";
import { groupBy } from "@/lib/features/history";
import { chanceOfExcess } from "./fisher";
import { type ReflectedTrade, type Summary, summaryOf } from "./summary";
import { LEAST_COMPARED, MOST_CHANCE } from "./thresholds";

export interface StrategyReview {
  /** Null for the trades that name none, as a broker's export does not. */
  strategy: string | null;
  period: Summary;
  baseline: Summary;
  finding: "decayed" | "no_clear_decay" | "too_few";
  /** Of a win rate this far down, had nothing changed. */
  chance: number | null;
}

function review(strategy: string | null, period: Summary, baseline: Summary): StrategyReview {
  if (Math.min(period.trades, baseline.trades) < LEAST_COMPARED)
    return { strategy, period, baseline, finding: "too_few", chance: null };
  const chance = chanceOfExcess({ count: baseline.wins, of: baseline.trades }, { count: period.wins, of: period.trades });
  // Fewer but larger wins are not decay.
  const earnsLess = dec(period.net).times(baseline.trades).lt(dec(baseline.net).times(period.trades));
  return { strategy, period, baseline, chance, finding: chance <= MOST_CHANCE && earnsLess ? "decayed" : "no_clear_decay" };
}

/** Each strategy of the period against its own past: the decayed first, then the worst net. */
export function reviewStrategies(period: readonly ReflectedTrade[], baseline: readonly ReflectedTrade[]): StrategyReview[] {
  const strategyOf = ({ strategy }: ReflectedTrade): string | null => strategy ?? null;
  const before = groupBy(baseline, strategyOf);
  return [...groupBy(period, strategyOf)]
    .map(([strategy, trades]) => review(strategy, summaryOf(trades), summaryOf(before.get(strategy) ?? [])))
    .sort((a, b) => Number(b.finding === "decayed") - Number(a.finding === "decayed") || dec(a.period.net).cmp(b.period.net));
}
