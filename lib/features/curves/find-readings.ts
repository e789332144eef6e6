import { and, eq, gt, gte, lt, lte, type SQL, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { readingHours, readings } from "@/db/schema";
import { BUCKET_LENGTHS } from "@/db/views/rollups";
import { HOUR_MS, type IsoTime, iso, msOf } from "@/lib/core/time";
import type { Period } from "./curve";
import type { DeriveResult } from "./format-1";
import { type Measures, thin } from "./thin";

export type Reading = typeof readings.$inferSelect;
export type Span = Required<Period>;

const hourOf = (time: IsoTime): string => time.slice(0, BUCKET_LENGTHS.hour);
const startOf = (hour: string): IsoTime => `${hour}:00:00.000Z`;

async function findReadings(db: Reader, condition: SQL | undefined): Promise<Reading[]> {
  // The driver's cost is per value, so one text is several times quicker than the rows.
  const row = sql`json_array(seq, series, at, equity, result, long, short)`;
  const found = await db.orm
    .select({ rows: sql<string>`json_group_array(${row})` })
    .from(readings)
    .where(condition)
    .get();
  type Row = [number, string, IsoTime, string, string | null, string | null, string | null];
  return (JSON.parse(found?.rows ?? "[]") as Row[])
    .map(([seq, series, at, equity, result, long, short]) => ({ seq, series, at, equity, result, long, short }))
    .sort((a, b) => (a.at === b.at ? a.seq - b.seq : a.at < b.at ? -1 : 1));
}

export const readingsAmong = (db: Reader, seqs: readonly number[]): Promise<Reading[]> =>
  findReadings(db, among(readings.seq, seqs));

export const readingsWithin = (db: Reader, series: readonly string[], { from, to }: Span): Promise<Reading[]> =>
  findReadings(db, and(among(readings.series, series), gte(readings.at, from), lt(readings.at, to)));

/** The last reading of each series before each of these times. */
export function readingsBefore(db: Reader, series: readonly string[], times: readonly IsoTime[]): Promise<Reading[]> {
  const last = sql`SELECT seq FROM readings WHERE series = name.value AND at < time.value ORDER BY at DESC, seq DESC LIMIT 1`;
  const pairs = sql`json_each(${JSON.stringify(series)}) AS name CROSS JOIN json_each(${JSON.stringify(times)}) AS time`;
  return findReadings(db, sql`${readings.seq} IN (SELECT (${last}) FROM ${pairs})`);
}

/** Whether the hours that the span touches hold more readings than `most`. */
export async function holdsMoreThan(db: Reader, series: readonly string[], { from, to }: Span, most: number): Promise<boolean> {
  const hours = db.orm
    .select({ n: readingHours.n })
    .from(readingHours)
    .where(and(among(readingHours.series, series), gte(readingHours.hour, hourOf(from)), lte(readingHours.hour, hourOf(to))))
    .limit(most + 1)
    .as("hours");
  return ((await db.orm.select({ n: sql<number>`total(n)` }).from(hours).get())?.n ?? 0) > most;
}

export async function firstReadingAt(db: Reader, series: readonly string[], from: IsoTime): Promise<IsoTime | null> {
  const query = `SELECT min((SELECT min(at) FROM readings WHERE series = value AND at >= ?)) AS at FROM json_each(?)`;
  return (await db.get<{ at: IsoTime | null }>(query, [from, JSON.stringify(series)]))?.at ?? null;
}

/** The readings of one series that its thinned curve can need. Whole hours are chosen from without reading them. */
export async function notableReadings(db: Reader, series: string, span: Span, derive: DeriveResult): Promise<Reading[]> {
  const [firstHour, lastHour] = [hourOf(span.from), hourOf(span.to)];
  if (firstHour === lastHour) return readingsWithin(db, [series], span);
  const hours = await db.orm
    .select()
    .from(readingHours)
    .where(and(eq(readingHours.series, series), gt(readingHours.hour, firstHour), lt(readingHours.hour, lastHour)))
    .orderBy(readingHours.hour);
  const candidates = hours.flatMap((row): (Measures & { seq: number })[] => {
    const blank = { ms: msOf(startOf(row.hour)), equity: null, result: null, gross: null };
    const byEquity = (seq: number, equity: number): Measures & { seq: number } => {
      return { ...blank, seq, equity, result: row.lowResult === null ? Number(derive(series, seq, equity)) : null };
    };
    return [
      byEquity(row.lowEquitySeq, row.lowEquity),
      byEquity(row.highEquitySeq, row.highEquity),
      { ...blank, seq: row.lowResultSeq, result: row.lowResult },
      { ...blank, seq: row.highResultSeq, result: row.highResult },
      { ...blank, seq: row.highGrossSeq, gross: row.highGross },
    ];
  });
  const [wholeFrom, wholeTo] = [iso(msOf(startOf(firstHour)) + HOUR_MS), startOf(lastHour)];
  const closing = (await readingsBefore(db, [series], [wholeTo])).filter(({ at }) => at >= wholeFrom);
  const chosen = [...thin(candidates), ...closing].map(({ seq }) => seq);
  return [
    ...(await readingsWithin(db, [series], { from: span.from, to: wholeFrom })),
    ...(await readingsAmong(db, chosen)),
    ...(await readingsWithin(db, [series], { from: wholeTo, to: span.to })),
  ];
}
