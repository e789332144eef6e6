import { type DecimalText, dec, rounded } from "@/lib/core/decimal";
import { counted } from "@/lib/core/wording";
import type { HoldTimes } from "./loss-report";
import type { SizeAfterLosses } from "./size-after-losses";
import { MIN_SAMPLE_TRADES, SIZED_UP_MULTIPLE, STREAK_LOSSES } from "./thresholds";

const SIGNIFICANT_DIGITS = 4;

export const share = (part: number, whole: number): string =>
  whole === 0 ? "–" : `${Number(((100 * part) / whole).toFixed(1))}%`;
export const hourLabel = (hour: number): string => `${String(hour).padStart(2, "0")}:00 UTC`;

/** Cents, or four significant digits of an amount below 1, as one in bitcoin is. */
export function shownMoney(value: DecimalText): DecimalText {
  const exact = dec(value);
  return rounded(exact, exact.abs().gte(1) ? 2 : SIGNIFICANT_DIGITS - 1 - exact.e);
}

export const SIZED_UP_MEANING = `Sized up means at least ${SIZED_UP_MULTIPLE} × the median size, a trade's peak position at its mean entry price.`;
export const NO_WORST = {
  symbols: "No symbol lost money overall.",
  hours: `No entry hour with at least ${MIN_SAMPLE_TRADES} trades lost money overall.`,
  trades: "No trade lost money.",
} as const;

export function describeSizing({ finding, all, afterStreak, chance }: SizeAfterLosses): string {
  const after = `after ${STREAK_LOSSES} losses in a row`;
  if (finding === "too_few" || chance === null) {
    return `Too few trades to tell: ${afterStreak.trades} of known size came ${after}, and ${MIN_SAMPLE_TRADES} are needed.`;
  }
  const rates = `${share(afterStreak.sizedUp, afterStreak.trades)} of ${counted(afterStreak.trades, "trade")}, against ${share(all.sizedUp, all.trades)} of all ${all.trades.toLocaleString("en-US")}`;
  const odds = `At the base rate, at least that many has a probability of ${chance < 0.001 ? "less than 0.1%" : share(chance, 1)}.`;
  return finding === "more_often"
    ? `Trades were sized up more often than usual ${after}: ${rates}. ${odds}`
    : `Trades were not clearly sized up more often ${after}: ${rates}. ${odds}`;
}

export function describeHolds({ winners, losers }: HoldTimes): string {
  if (winners.medianMs === null || losers.medianMs === null) {
    return `Too few trades to tell: ${counted(winners.trades, "winner")} and ${counted(losers.trades, "loser")} have a known entry time, and ${MIN_SAMPLE_TRADES} of each are needed.`;
  }
  const [short, long] = [Math.min(winners.medianMs, losers.medianMs), Math.max(winners.medianMs, losers.medianMs)];
  const times = (long / short).toFixed(1);
  if (short === long || times === "1.0") return "At the median, winners and losers were held about as long.";
  const [longer, shorter] = losers.medianMs === long ? ["losers", "winners"] : ["winners", "losers"];
  return `At the median, ${longer} were held ${short === 0 ? "longer than" : `${times} times as long as`} ${shorter}.`;
}
