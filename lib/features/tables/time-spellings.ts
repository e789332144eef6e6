import { Info } from "luxon";

interface SpelledTime {
  year: number;
  /** Month then day, unless `eitherOrder`: then as they were written. */
  pair: [number, number];
  eitherOrder: boolean;
  msOfDay: number;
  /** As written: Z, UTC, +02:00. */
  zone: string | undefined;
}

const CLOCK =
  /(?:^|[T\s,;]+(?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:([ap])\.?m\.?)?\s*([a-z]{1,4}|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?)?$/i;
const PACKED_CLOCK = /[T\s,;]+(\d\d)(\d\d)(\d\d)(?:\.(\d{1,9}))?()(Z)?$/;
const YEAR_FIRST = /^(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)[.日]?$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.]\s?(\d\d?)[-/.]\s?(\d{4}|\d\d)$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th)?[-/.\s]*(?<name>\p{L}{3,})[-/.,\s]*(?<year>\d{4}|\d\d)$/u;
const NAME_THEN_DAY = /^(?<name>\p{L}{3,})[-/.\s]+(?<day>\d\d?)(?:st|nd|rd|th)?[-/,\s]+(?<year>\d{4}|\d\d)$/u;
/** A spreadsheet's count of days, which a date cell becomes when it loses its format. These are 1982 to 2064. */
const SERIAL = /^[345]\d{4}([.,]\d+)?$/;
const SERIAL_OF_1970 = 25_569;
const MAX_CHARACTERS = 64;

let monthNames: Map<string, number> | undefined;

function monthNamed(name: string): number | undefined {
  monthNames ??= new Map(
    ["en-US", "en-GB", "de", "fr", "es", "it", "pt", "nl"]
      .flatMap((locale) => [Info.months("long", { locale }), Info.months("short", { locale })])
      .flatMap((names) => names.map((month, index) => [month.toLowerCase().replace(".", ""), index + 1] as const)),
  );
  return monthNames.get(name.toLowerCase());
}

const fullYear = (year = ""): number => Number(year) + (year.length > 2 ? 0 : Number(year) > 70 ? 1900 : 2000);

function dateOf(date: string): Pick<SpelledTime, "year" | "pair" | "eitherOrder"> | null {
  const first = YEAR_FIRST.exec(date)?.filter(Boolean);
  if (first) return { year: Number(first[1]), pair: [Number(first[2]), Number(first[3])], eitherOrder: false };
  const plain = date.replace(WEEKDAY, "");
  const last = YEAR_LAST.exec(plain);
  if (last) return { year: fullYear(last[3]), pair: [Number(last[1]), Number(last[2])], eitherOrder: true };
  const { day, name, year } = (DAY_THEN_NAME.exec(plain) ?? NAME_THEN_DAY.exec(plain))?.groups ?? {};
  const month = name && monthNamed(name);
  return month ? { year: fullYear(year), pair: [month, Number(day)], eitherOrder: false } : null;
}

/** Takes a date, with or without a time of day, apart. It decides neither the order of day and month nor the zone. */
export function spelledTime(cell: string): SpelledTime | null {
  if (cell.length > MAX_CHARACTERS) return null;
  if (SERIAL.test(cell)) {
    const seconds = Math.round((Number(cell.replace(",", ".")) - SERIAL_OF_1970) * 86_400);
    return spelledTime(new Date(seconds * 1000).toISOString().slice(0, 19));
  }
  const clock = CLOCK.exec(cell) ?? PACKED_CLOCK.exec(cell);
  const date = dateOf(clock ? cell.slice(0, clock.index) : cell);
  if (!date) return null;
  const [, hours = "0", minutes = "0", seconds = "0", fraction = "", half, zone] = clock ?? [];
  if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return null;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  const msOfDay = ((hour * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  return { year: date.year, pair: date.pair, eitherOrder: date.eitherOrder, msOfDay, zone };
}
