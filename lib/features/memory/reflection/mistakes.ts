import { dec, median } from "@/lib/core/decimal";
import { markTrades } from "@/lib/features/history";
import { lost, type ReflectedTrade } from "./summary";
import { HIGH_CONFIDENCE, MIN_COMPARED, OUTSIZED_LOSS_MULTIPLE, PAST_STOP_R } from "./thresholds";

export type MistakeKind = "confident_loss" | "past_stop" | "sized_up_after_losses" | "outsized_loss";
export type Mistake = ReflectedTrade & { kinds: MistakeKind[] };

/** As the loss report marks them: a loss in any currency counts towards a streak. */
export function idsSizedUpAfterLosses(trades: readonly ReflectedTrade[]): Set<string> {
  const marked = markTrades(trades).flatMap((group) => group.trades);
  return new Set(marked.filter(({ afterStreak, sizedUp }) => afterStreak && sizedUp).map(({ id }) => id));
}

/** The period's losses that something other than the market may explain, the largest first. */
export function mistakesOf(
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
