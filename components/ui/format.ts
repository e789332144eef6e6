import { DateTime } from "luxon";
import type { Unit } from "@/lib/core/reasons";

const DECIMAL = /^(-?)(\d+)(?:\.(\d+))?$/;

/** Groups the digits of an exact decimal and never rounds it. Any other text is left as it is. */
export function formatDecimal(value: string, leastPlaces = 0): string {
  const [, sign, whole, fraction = ""] = DECIMAL.exec(value) ?? [];
  if (whole === undefined) return value;
  const places = fraction.padEnd(leastPlaces, "0");
  return `${sign ? "−" : ""}${whole.replace(/\B(?=(\d{3})+$)/g, ",")}${places ? `.${places}` : ""}`;
}

export const formatPrice = (value: string): string => formatDecimal(value, 2);

export function unitWord(unit: Unit, currency = ""): string {
  return { money: currency, seconds: "s", days: "d", bps: "bps", percent: "%", qty: "", count: "", text: "" }[unit];
}

const rest = (count: number, unit: string): string => (count > 0 ? ` ${count} ${unit}` : "");

export function formatDuration(ms: number): string {
  if (ms < 0) return `−${formatDuration(-ms)}`;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} s`;
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 60) return `${minutes} min${rest(seconds % 60, "s")}`;
  if (hours < 24) return `${hours} h${rest(minutes % 60, "min")}`;
  return `${Math.floor(hours / 24)} d${rest(hours % 24, "h")}`;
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
