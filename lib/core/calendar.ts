import { DateTime } from "luxon";
import { z } from "zod";
import { refusal } from "./errors";
import { type IsoTime, iso, msOf } from "./time";

// Days, weeks and months as a time zone counts them. A day is text such as 2026-03-02.

export const daySchema = z.iso
  .date({ error: "expected a date such as 2026-03-02", abort: true })
  .refine((date) => date >= "1900" && date < "9000", "expected a year from 1900 to 8999");

export interface CalendarPeriod {
  timezone: string;
  firstDay: string;
  lastDay: string;
  /** From inclusive, to exclusive. */
  from: IsoTime;
  to: IsoTime;
}

const DAY_FORMAT = "yyyy-MM-dd";

export const dayOf = (time: IsoTime, zone: string): string => DateTime.fromMillis(msOf(time), { zone }).toFormat(DAY_FORMAT);

export const dayAfter = (day: string, days: number): string =>
  DateTime.fromISO(day, { zone: "UTC" }).plus({ days }).toFormat(DAY_FORMAT);

/** The day, the week from Monday, or the month that holds `day`. */
export function calendarPeriod(unit: "day" | "week" | "month", day: string, timezone: string): CalendarPeriod {
  const within = DateTime.fromISO(day, { zone: timezone });
  if (!within.isValid) throw refusal("invalid_input", `${day} in ${timezone} is not a date.`);
  const [start, end] = [within.startOf(unit), within.endOf(unit)];
  return {
    timezone,
    firstDay: start.toFormat(DAY_FORMAT),
    lastDay: end.toFormat(DAY_FORMAT),
    from: iso(start.toMillis()),
    to: iso(end.toMillis() + 1),
  };
}
