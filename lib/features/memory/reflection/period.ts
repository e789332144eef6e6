import { IANAZone } from "luxon";
import { z } from "zod";
import { type CalendarPeriod, calendarPeriod, dayAfter, daySchema } from "@/lib/core/calendar";
import { accountIdSchema } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";

export const PERIODS = ["daily", "weekly", "monthly"] as const;
type PeriodKind = (typeof PERIODS)[number];
export const PERIOD_UNITS = { daily: "day", weekly: "week", monthly: "month" } as const;

/** A period is compared with so many days before it. */
export const BASELINE_DAYS = 90;

export const reflectionParamsSchema = z.strictObject({
  account: accountIdSchema,
  period: z.enum(PERIODS).default("weekly"),
  date: daySchema.optional(),
  timezone: z
    .string()
    .max(64)
    .refine((zone) => IANAZone.isValidZone(zone), "expected a time zone such as America/New_York")
    .default("UTC"),
});
export type ReflectionParams = z.output<typeof reflectionParamsSchema>;

export interface ReflectionPeriod extends CalendarPeriod {
  kind: PeriodKind;
  baselineFrom: IsoTime;
}

/** The day, the week from Monday, or the month that holds `day`. */
export function periodOf(kind: PeriodKind, day: string, timezone: string): ReflectionPeriod {
  const period = calendarPeriod(PERIOD_UNITS[kind], day, timezone);
  return { kind, ...period, baselineFrom: calendarPeriod("day", dayAfter(period.firstDay, -BASELINE_DAYS), timezone).from };
}
