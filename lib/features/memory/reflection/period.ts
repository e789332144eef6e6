import { DateTime, IANAZone } from "luxon";
import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import { type IsoTime, iso, msOf } from "@/lib/core/time";

export const PERIODS = ["daily", "weekly", "monthly"] as const;
type PeriodKind = (typeof PERIODS)[number];
export const PERIOD_UNITS = { daily: "day", weekly: "week", monthly: "month" } as const;

/** A period is compared with so many days before it. */
export const BASELINE_DAYS = 90;

export const reflectionParamsSchema = z.strictObject({
  account: accountIdSchema,
  period: z.enum(PERIODS).default("weekly"),
  date: z.iso
    .date({ error: "expected a date such as 2026-03-02", abort: true })
    .refine((date) => date >= "1900" && date < "9000", "expected a year from 1900 to 8999")
    .optional(),
  timezone: z
    .string()
    .max(64)
    .refine((zone) => IANAZone.isValidZone(zone), "expected a time zone such as America/New_York")
    .default("UTC"),
});
export type ReflectionParams = z.output<typeof reflectionParamsSchema>;

export interface ReflectionPeriod {
  kind: PeriodKind;
  timezone: string;
  firstDay: string;
  lastDay: string;
  /** From inclusive, to exclusive. */
  from: IsoTime;
  to: IsoTime;
  baselineFrom: IsoTime;
}

const DAY_FORMAT = "yyyy-MM-dd";
export const dayOf = (time: IsoTime, zone: string): string => DateTime.fromMillis(msOf(time), { zone }).toFormat(DAY_FORMAT);

/** The day, the week from Monday, or the month that holds `day`. */
export function periodOf(kind: PeriodKind, day: string, timezone: string): ReflectionPeriod {
  const within = DateTime.fromISO(day, { zone: timezone });
  if (!within.isValid) throw refusal("invalid_input", `${day} in ${timezone} is not a date.`);
  const [start, end] = [within.startOf(PERIOD_UNITS[kind]), within.endOf(PERIOD_UNITS[kind])];
  return {
    kind,
    timezone,
    firstDay: start.toFormat(DAY_FORMAT),
    lastDay: end.toFormat(DAY_FORMAT),
    from: iso(start.toMillis()),
    to: iso(end.toMillis() + 1),
    baselineFrom: iso(start.minus({ days: BASELINE_DAYS }).startOf("day").toMillis()),
  };
}
