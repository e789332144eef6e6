import { DateTime } from "luxon";
import { dec, rounded } from "@/lib/core/decimal";
import type { Unit } from "@/lib/core/verdict";
import { formatDecimal } from "@/lib/core/wording";

export { formatDecimal, formatDuration } from "@/lib/core/wording";

/** A decision or an order in a few words, such as "Buy 1,000 ACME". */
export const formatAction = (verb: string | null, qty: string | null, symbol: string | null): string =>
  [verb && wordsOf(verb), qty && formatDecimal(qty), symbol].filter(Boolean).join(" ");

export const formatPrice = (value: string): string => formatDecimal(value, 2);

/** A price that was worked out, such as a liquidation price: to six figures, and never fewer than two places. */
export function shortPrice(value: string): string {
  const exact = dec(value);
  return rounded(exact, Math.max(2, 5 - exact.e));
}

export function unitWord(unit: Unit, currency = ""): string {
  return { money: currency, seconds: "s", days: "d", bps: "bps", percent: "%", times: "×", qty: "", count: "", text: "" }[unit];
}

const TIME_PATTERNS = { date: "yyyy-MM-dd", second: "yyyy-MM-dd HH:mm:ss", clock: "HH:mm:ss", instant: "HH:mm:ss.SSS" } as const;
export type TimeStyle = keyof typeof TIME_PATTERNS;

/** The zone is spelled as its offset: abbreviations differ between the server's tables and a browser's. */
export function formatTime(time: string, zone: string, style: TimeStyle): { text: string; zone: string } {
  const local = DateTime.fromISO(time, { zone, locale: "en-US" });
  return { text: local.toFormat(TIME_PATTERNS[style]), zone: local.offset === 0 ? "UTC" : `UTC${local.toFormat("Z")}` };
}

/** `partially_filled` reads as "Partially filled". */
export const wordsOf = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const formatCount = (count: number): string => count.toLocaleString("en-US");
