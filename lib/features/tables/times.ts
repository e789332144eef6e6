import { DateTime, FixedOffsetZone, Info, type Zone } from "luxon";
import { refusal } from "@/lib/core/errors";
import type { IsoTime } from "@/lib/core/time";
import { type DateOrder, needsOption, type ReadOptions } from "./question";
import { quotedCell } from "./table";
import { spelledTime } from "./time-spellings";

/** Null for a cell that is empty or is not a time. */
export type TimeReader = (cell: string) => IsoTime | null;

const FIRST_YEAR = 1971;
const LAST_YEAR = 2999;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** Seconds, milliseconds, microseconds or nanoseconds since 1970. */
const EPOCH = /^(\d{10})(?:\.(\d{1,9})|(\d{3}|\d{6}|\d{9}))?$/;
const OFFSET = /^(?:UTC|GMT)?\s?([+-])(\d\d?):?(\d\d)?$/i;
/** Only names with one meaning: CST and IST have several. */
const NAMED_OFFSETS: Record<string, number> = { Z: 0, UTC: 0, GMT: 0, EST: -300, EDT: -240, CET: 60, CEST: 120, JST: 540 };

function statedOffset(name: string): number | undefined {
  const [, sign, hours, minutes = "0"] = OFFSET.exec(name) ?? [];
  if (!sign || Number(hours) > 14 || Number(minutes) > 59) return NAMED_OFFSETS[name.toUpperCase()];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

export function zoneNamed(name: string): Zone {
  const offset = statedOffset(name);
  const zone = offset === undefined ? Info.normalizeZone(name) : FixedOffsetZone.instance(offset);
  if (zone.isValid && zone.type !== "system") return zone;
  throw refusal("invalid_input", `${quotedCell(name)} is not a time zone. Expected one such as UTC, UTC+2 or America/New_York.`);
}

/** Looking an offset up is slow, so it is done once a day, except on the days when clocks change. */
function offsetsIn(zone: Zone): (wallMs: number) => number {
  const lookUp = (wallMs: number): number =>
    DateTime.fromMillis(wallMs, { zone: "utc" }).setZone(zone, { keepLocalTime: true }).toMillis() - wallMs;
  const days = new Map<number, number | null>();
  return (wallMs) => {
    const day = wallMs - (wallMs % DAY_MS);
    if (!days.has(day)) days.set(day, lookUp(day - DAY_MS) === lookUp(day + 2 * DAY_MS) ? lookUp(day) : null);
    const steady = days.get(day);
    if (typeof steady === "number") return steady;
    // An hour that happens twice is taken as the first, whatever today's date is.
    const local = DateTime.fromMillis(wallMs + lookUp(wallMs), { zone });
    return Math.min(...local.getPossibleOffsets().map((time) => time.toMillis())) - wallMs;
  };
}

function orderShownBy(samples: Iterable<string>): DateOrder | undefined {
  const votes = { dmy: 0, mdy: 0 };
  for (const cell of samples) {
    const time = spelledTime(cell);
    if (time?.eitherOrder && time.pair[0] > 12 !== time.pair[1] > 12) votes[time.pair[0] > 12 ? "dmy" : "mdy"] += 1;
    if (votes.dmy + votes.mdy >= 200) break;
  }
  return votes.dmy + votes.mdy === 0 ? undefined : votes.dmy >= votes.mdy ? "dmy" : "mdy";
}

/**
 * Reads a file's times with one order of day and month, and in `options.timezone` unless a cell states its own zone.
 * What neither the options nor `samples` settle is asked for, by the first cell that needs it.
 */
export function timeReader(samples: Iterable<string>, fileName: string, options: ReadOptions): TimeReader {
  const toUtc = options.timezone === undefined ? null : offsetsIn(zoneNamed(options.timezone));
  let order = options.dateOrder;

  return (cell) => {
    const epoch = EPOCH.exec(cell);
    if (epoch) return new Date(Number(epoch[1] + (epoch[2] ?? epoch[3] ?? "").padEnd(3, "0").slice(0, 3))).toISOString();
    const time = spelledTime(cell);
    if (!time || time.year < FIRST_YEAR || time.year > LAST_YEAR) return null;

    let [month, day] = time.pair;
    if (time.eitherOrder && month !== day) {
      if (month > 12 && day > 12) return null;
      order ??= orderShownBy(samples);
      if (!order)
        throw needsOption(
          { needs: "dateOrder" },
          `${fileName}: no date shows whether ${quotedCell(cell)} has the day or the month first.`,
        );
      if (order === "dmy") [month, day] = [day, month];
    }
    const midnight = Date.UTC(time.year, month - 1, day);
    if (new Date(midnight).getUTCMonth() !== month - 1) return null;

    const wallMs = midnight + time.msOfDay;
    const stated = time.zone ? statedOffset(time.zone) : undefined;
    if (stated !== undefined) return new Date(wallMs - stated * MINUTE_MS).toISOString();
    if (time.zone && !/^[A-Z]{1,3}T$|^MSK$/.test(time.zone)) return null;
    if (!toUtc)
      throw needsOption({ needs: "timezone" }, `${fileName}: it does not say which time zone ${quotedCell(cell)} is in.`);
    return new Date(wallMs + toUtc(wallMs)).toISOString();
  };
}
