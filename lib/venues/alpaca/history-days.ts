import { DateTime } from "luxon";
import { z } from "zod";
import { type IsoTime, iso, msOf } from "@/lib/core/time";

/** Alpaca dates its activities by the day in New York. */
const NEW_YORK = { zone: "America/New_York" };

export const daySchema = z
  .string()
  .transform((date) => date.slice(0, 10))
  .pipe(z.iso.date("expected a date such as 2026-03-02"));

export const newYorkDay = (at: IsoTime): string => DateTime.fromMillis(msOf(at), NEW_YORK).toFormat("yyyy-MM-dd");
export const newYorkDayEnd = (day: string): IsoTime => iso(DateTime.fromISO(day, NEW_YORK).endOf("day").toMillis());
