import { groupBy, type Tally, tallyOf } from "@/lib/features/history";
import { reviewStrategies, type StrategyReview } from "./decay";
import { type Drift, driftOf } from "./drift";
import { idsSizedUpAfterLosses, type Mistake, mistakesOf } from "./mistakes";
import type { Period } from "./period";
import { type ReflectedTrade, type Summary, summaryOf } from "./summary";
import { MOST_LISTED } from "./thresholds";

export interface Reflection {
  currency: string;
  period: Summary;
  baseline: Summary;
  drift: Drift[];
  /** Both lists are cut at MOST_LISTED. Their totals are not. */
  strategies: StrategyReview[];
  strategyCount: number;
  mistakes: Mistake[];
  mistakeTotal: Tally;
}

/** One for each currency in which the period closed a trade. `trades` are in closing order; later ones change nothing. */
export function reflect(trades: readonly ReflectedTrade[], { baselineFrom, from, to, timezone }: Period): Reflection[] {
  const inView = trades.filter(({ closedAt }) => closedAt >= baselineFrom && closedAt < to);
  const sizedUpIds = idsSizedUpAfterLosses(inView);
  const byCurrency = [...groupBy(inView, ({ currency }) => currency)].sort(([a], [b]) => a.localeCompare(b, "en"));
  return byCurrency.flatMap(([currency, own]) => {
    const period = own.filter(({ closedAt }) => closedAt >= from);
    if (period.length === 0) return [];
    const baseline = own.filter(({ closedAt }) => closedAt < from);
    const strategies = reviewStrategies(period, baseline);
    const mistakes = mistakesOf(period, baseline, sizedUpIds);
    return {
      currency,
      period: summaryOf(period),
      baseline: summaryOf(baseline),
      drift: driftOf(period, baseline, timezone),
      strategies: strategies.slice(0, MOST_LISTED),
      strategyCount: strategies.length,
      mistakes: mistakes.slice(0, MOST_LISTED),
      mistakeTotal: tallyOf(mistakes),
    };
  });
}
