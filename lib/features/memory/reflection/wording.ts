import { type DecimalText, dec, rounded } from "@/lib/core/decimal";
import { counted, formatDuration } from "@/lib/core/wording";
import { share, shownMoney } from "@/lib/features/history";
import type { Drift, HabitName, HabitSample, StrategyReview } from "./drift";
import { BASELINE_DAYS, type ReflectionPeriod } from "./period";
import type { MistakeKind } from "./reflect";
import type { PeriodSummary } from "./summary";
import { HIGH_CONFIDENCE, MIN_COMPARED, OUTSIZED_LOSS_MULTIPLE, PAST_STOP_R } from "./thresholds";

export const HABIT_LABELS: Record<HabitName, string> = {
  size: "Size",
  winner_hold_ms: "Hold of winners",
  loser_hold_ms: "Hold of losers",
  confidence: "Stated confidence",
  trades_per_day: "Trades per active day",
};

export const FINDING_LABELS: Record<Drift["finding"] | StrategyReview["finding"], string> = {
  rose: "Rose",
  fell: "Fell",
  no_clear_change: "No clear change",
  decayed: "Decayed",
  no_clear_decay: "No clear decay",
  too_few: "Too few to tell",
};

export const MISTAKE_LABELS: Record<MistakeKind, string> = {
  confident_loss: `Confidence above ${HIGH_CONFIDENCE}`,
  past_stop: `Lost more than ${-PAST_STOP_R} R`,
  sized_up_after_losses: "Sized up after losses",
  outsized_loss: `${OUTSIZED_LOSS_MULTIPLE} × the usual loss or more`,
};

export const BASELINE_LABEL = `${BASELINE_DAYS} days before`;
export const NO_STRATEGY_LABEL = "No strategy named";
export const NO_MISTAKES = "No loss of this period shows a known kind of mistake.";
export const METHOD = `Each side of a comparison needs ${MIN_COMPARED} samples. Chance is how often such a difference appears when nothing has changed. This describes past trades, and is not advice.`;

export const periodLabel = ({ firstDay, lastDay, timezone }: ReflectionPeriod): string =>
  `${firstDay === lastDay ? firstDay : `${firstDay} to ${lastDay}`} ${timezone}`;

export const winsLabel = ({ wins, trades }: PeriodSummary): string =>
  trades === 0 ? "–" : `${share(wins, trades)} of ${counted(trades, "trade")}`;

export function chanceLabel(chance: number | null): string {
  if (chance === null) return "–";
  return chance < 0.001 ? "< 0.1%" : share(chance, 1);
}

export function moneyLabel(value: DecimalText, currency: string): string {
  const shown = shownMoney(value);
  return `${/\.\d\d/.test(shown) ? shown : dec(shown).toFixed(2)} ${currency}`;
}

export function habitLabel(habit: HabitName, { median, samples }: HabitSample, currency: string): string {
  if (median === null) return "–";
  const sample = `(${counted(samples, habit === "trades_per_day" ? "day" : "trade")})`;
  if (habit === "size") return `${moneyLabel(median, currency)} ${sample}`;
  return `${habit.endsWith("_ms") ? formatDuration(Number(median)) : rounded(dec(median))} ${sample}`;
}
