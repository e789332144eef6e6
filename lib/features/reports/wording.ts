import { DateTime } from "luxon";
import { type DecimalText, dec, rounded } from "@/lib/core/decimal";
import { type IsoTime, msOf } from "@/lib/core/time";
import { formatDecimal } from "@/lib/core/wording";
import type { SubjectName } from "./params";
import type { PeriodReport } from "./read-report";

const PLACES_OF_A_SMALL_AMOUNT = 8;

/** To the cent, unless that would hide it. */
export const money = (amount: DecimalText): string =>
  formatDecimal(rounded(dec(amount), dec(amount).abs().lt(1) ? PLACES_OF_A_SMALL_AMOUNT : 2), 2);

export const signedMoney = (amount: DecimalText): string => (dec(amount).gt(0) ? "+" : "") + money(amount);

export const resultInWords = (result: DecimalText, currency: string): string => `${signedMoney(result)} ${currency}`;

export const nameOf = ({ kind, name }: SubjectName): string => (kind === "group" ? `Group ${name}` : name);

export const dayInWords = (day: string): string =>
  DateTime.fromISO(day, { zone: "UTC", locale: "en-US" }).toFormat("ccc yyyy-MM-dd");

export const titleOf = ({ subject, period }: PeriodReport): string =>
  `${period.length === "day" ? "Daily" : "Weekly"} report for ${subject.kind === "group" ? "the group " : ""}${subject.name}`;

export const datesOf = ({ period: { firstDay, lastDay, timezone } }: PeriodReport): string =>
  `${dayInWords(firstDay)}${firstDay === lastDay ? "" : ` to ${dayInWords(lastDay)}`}, ${timezone} time`;

/** In the report's zone. Within a daily report's own day the date is left out, and an hour that a zone has twice names its offset. */
export function timeIn({ period }: PeriodReport, time: IsoTime): string {
  const local = DateTime.fromMillis(msOf(time), { zone: period.timezone, locale: "en-US" });
  if (period.length === "day" && time === period.to) return "24:00";
  const isOfTheDay = period.length === "day" && period.from <= time && time < period.to;
  const offset = local.getPossibleOffsets().length > 1 ? " 'UTC'Z" : "";
  return local.toFormat(`${isOfTheDay ? "" : "yyyy-MM-dd "}HH:mm${offset}`);
}

/** What the reader must know before any figure. */
export function cautionsOf(report: PeriodReport): string[] {
  const { period, subject, madeAt, openedAt, formerTimezones, currencies, currency, evidence } = report;
  const cautions = [
    !period.hasEnded && `This ${period.length} has not ended. The figures are up to ${timeIn(report, madeAt)}.`,
    !report.equity && openedAt >= period.to && `The ${subject.kind} did not exist yet.`,
    report.isInDoubt &&
      `${subject.kind === "group" ? "A member" : "The account"} has no fresh, reconciled read now, so the latest figures may be out of date.`,
    report.unwatched.total > 0 && "No server was watching for some of the time. A high or a loss in that time may be missing.",
    formerTimezones.length > 0 && `The daily loss was then counted by the days of ${formerTimezones.join(" and ")}.`,
    currencies.length > 1 && `${currencies.join(" and ")} are counted one for one, as ${currency}.`,
    evidence.length > 1 && `The sums hold ${evidence.join(" and ")} accounts together.`,
  ];
  return cautions.filter((caution) => caution !== false);
}
