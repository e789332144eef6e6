import { groupBy } from "@/lib/core/records";
import { type TradeTotals, tradeTotalsOf } from "@/lib/features/history";
import { type Drift, driftOf, reviewStrategies, type StrategyReview } from "./drift";
import { idsSizedUpAfterLosses, type Mistake, mistakesOf } from "./mistakes";
import type { ReflectionPeriod } from "./period";
import { type PeriodSummary, type ReflectedTrade, summaryOf } from "./summary";
import { MAX_LISTED } from "./thresholds";

export interface Reflection {
  currency: string;
  period: PeriodSummary;
  baseline: PeriodSummary;
  drift: Drift[];
  /** Both lists are cut at MAX_LISTED. Their totals are not. */
  strategies: StrategyReview[];
  strategyCount: number;
  mistakes: Mistake[];
  mistakeTotal: TradeTotals;
}

/** One for each currency in which the period closed a trade. `trades` are in closing order; later ones change nothing. */
export function reflect(trades: readonly ReflectedTrade[], { baselineFrom, from, to, timezone }: ReflectionPeriod): Reflection[] {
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
      strategies: strategies.slice(0, MAX_LISTED),
      strategyCount: strategies.length,
      mistakes: mistakes.slice(0, MAX_LISTED),
      mistakeTotal: tradeTotalsOf(mistakes),
    };
  });
}
