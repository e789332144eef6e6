import { dec, median } from "@/lib/core/decimal";
import { groupBy } from "@/lib/core/records";
import { markTrades, type TradeTotals, tradeTotalsOf } from "@/lib/features/history";
import { type Drift, driftOf, reviewStrategies, type StrategyReview } from "./drift";
import type { ReflectionPeriod } from "./period";
import { lost, type PeriodSummary, type ReflectedTrade, summaryOf } from "./summary";
import { HIGH_CONFIDENCE, MAX_LISTED, MIN_COMPARED, OUTSIZED_LOSS_MULTIPLE, PAST_STOP_R } from "./thresholds";

export type MistakeKind = "confident_loss" | "past_stop" | "sized_up_after_losses" | "outsized_loss";
type Mistake = ReflectedTrade & { kinds: MistakeKind[] };

/** As the loss report marks them: a loss in any currency counts towards a streak. */
function idsSizedUpAfterLosses(trades: readonly ReflectedTrade[]): Set<string> {
  const marked = markTrades(trades).flatMap((group) => group.trades);
  return new Set(marked.filter(({ afterStreak, sizedUp }) => afterStreak && sizedUp).map(({ id }) => id));
}

/** The period's losses that something other than the market may explain, the largest first. */
function mistakesOf(
  period: readonly ReflectedTrade[],
  baseline: readonly ReflectedTrade[],
  sizedUpIds: ReadonlySet<string>,
): Mistake[] {
  const pastLosses = baseline.filter(lost).map(({ net }) => dec(net));
  const outsized = pastLosses.length >= MIN_COMPARED ? median(pastLosses)?.times(OUTSIZED_LOSS_MULTIPLE) : undefined;

  function kindsOf({ id, confidence, r, net }: ReflectedTrade): MistakeKind[] {
    const kinds: MistakeKind[] = [];
    if (confidence !== undefined && confidence > HIGH_CONFIDENCE) kinds.push("confident_loss");
    if (r !== null && r < PAST_STOP_R) kinds.push("past_stop");
    if (sizedUpIds.has(id)) kinds.push("sized_up_after_losses");
    if (outsized?.gte(net)) kinds.push("outsized_loss");
    return kinds;
  }

  return period
    .filter(lost)
    .map((trade) => ({ ...trade, kinds: kindsOf(trade) }))
    .filter(({ kinds }) => kinds.length > 0)
    .sort((a, b) => dec(a.net).cmp(b.net));
}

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
