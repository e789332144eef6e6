import { and, eq, isNull, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { cashMoves, readings } from "@/db/schema";
import { type Decimal, type DecimalText, dec, text } from "@/lib/core/decimal";

/** The result of a reading that has none. */
export type DeriveResult = (series: string, seq: number, equity: DecimalText | number) => DecimalText;

/**
 * Format 1 stored no result, and booked every transfer as `cash.adjusted`. So a reading's result is its equity, less the first
 * reading's and the transfers since. Later readings go on from the same figure.
 */
export async function resultsOfFormat1(db: Reader, series: readonly string[]): Promise<DeriveResult> {
  const firstSeqs = sql`SELECT (SELECT seq FROM readings WHERE series = value ORDER BY at, seq LIMIT 1)
    FROM json_each(${JSON.stringify(series)})`;
  const firsts = await db.orm
    .select()
    .from(readings)
    .where(and(sql`${readings.seq} IN (${firstSeqs})`, isNull(readings.result)));
  const paidIn = new Map<string, { seq: number; total: Decimal }[]>(
    firsts.map((first) => [first.series, [{ seq: first.seq, total: dec(first.equity) }]]),
  );
  const transfers = await db.orm
    .select({ account: cashMoves.account, seq: cashMoves.seq, amount: cashMoves.amount })
    .from(cashMoves)
    .where(and(among(cashMoves.account, [...paidIn.keys()]), eq(cashMoves.kind, "unexplained"), isNull(cashMoves.changeId)))
    .orderBy(cashMoves.seq);
  for (const { account, seq, amount } of transfers) {
    const steps = paidIn.get(account);
    const last = steps?.at(-1);
    if (last && seq > last.seq) steps?.push({ seq, total: last.total.plus(amount) });
  }
  return (name, seq, equity) => text(dec(equity).minus(paidIn.get(name)?.findLast((step) => step.seq <= seq)?.total ?? equity));
}
