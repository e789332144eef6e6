import { DateTime } from "luxon";
import type { Tone } from "@/components/ui/tone";
import { DAY_MS } from "@/lib/core/time";

export const TONE_COLOURS: Record<Tone, string> = {
  neutral: "var(--line-strong)",
  good: "var(--good)",
  info: "var(--info)",
  warn: "var(--warn)",
  bad: "var(--bad)",
  doubt: "var(--doubt)",
};

export const AXIS = { tick: { fill: "var(--muted)", fontSize: 11 }, tickLine: false, axisLine: false } as const;
export const MARGIN = { top: 8, right: 8, bottom: 0, left: 0 };

/** An axis label: the clock where ticks are less than a day apart, and the date at midnight or where they are further. */
export function tickLabel(ms: number, zone: string, stepMs: number): string {
  const local = DateTime.fromMillis(ms, { zone, locale: "en-US" });
  return local.toFormat(stepMs >= DAY_MS || (local.hour === 0 && local.minute === 0) ? "LLL d" : "HH:mm");
}
