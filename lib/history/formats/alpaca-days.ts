import { DateTime } from "luxon";
import { type IsoTime, msOf } from "@/lib/core/time";

/** Alpaca dates its activities by the day in New York. */
export const newYorkDay = (at: IsoTime): string =>
  DateTime.fromMillis(msOf(at), { zone: "America/New_York" }).toFormat("yyyy-MM-dd");
