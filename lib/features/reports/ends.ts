import { and, eq, gt, isNull, lt } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { cashMoves, readings } from "@/db/schema";
import { type DecimalText, dec, sum, text } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";
import type { Exposure } from "@/lib/core/world/world";
import { type Reading, readingsBefore, resultsOfFormat1 } from "@/lib/features/curves";
import type { Span } from "./span";

/** How things stood at one end of a period: by the last reading before it. */
export interface End {
  /** The last event that its equity holds. */
  seq: number;
  readAt: IsoTime;
  equity: DecimalText;
  /** Null in a reading of format 1. */
  exposure: Exposure | null;
}

export interface Ends {
  /** The first reading of all, if that lies within the period. */
  opening: End;
  closing: End;
  result: DecimalText;
}

/** Format 1 stored no reading after a transfer, so one that came after the last reading is added to it. */
async function endAt(db: Reader, { seq, series, at, equity, result, long, short }: Reading, time: IsoTime): Promise<End> {
  const isLater = and(eq(cashMoves.account, series), gt(cashMoves.seq, seq), lt(cashMoves.at, time));
  const isOfFormat1 = and(eq(cashMoves.kind, "unexplained"), isNull(cashMoves.changeId));
  const later = result === null ? await db.orm.select().from(cashMoves).where(and(isLater, isOfFormat1)) : [];
  return {
    seq: Math.max(seq, ...later.map((move) => move.seq)),
    readAt: at,
    equity: text(sum(later.map(({ amount }) => amount)).plus(equity)),
    exposure: long === null || short === null ? null : { long, short },
  };
}

/** Null if nothing had been read by the span's end. */
export async function endsOf(db: Reader, series: string, { from, to }: Span): Promise<Ends | null> {
  const [[before], [last]] = [await readingsBefore(db, [series], [from]), await readingsBefore(db, [series], [to])];
  const first =
    before ??
    (await db.orm.select().from(readings).where(eq(readings.series, series)).orderBy(readings.at, readings.seq).limit(1).get());
  if (!first || !last) return null;
  const derive = await resultsOfFormat1(db, [series]);
  const madeBy = ({ result, seq, equity }: Reading): DecimalText => result ?? derive(series, seq, equity);
  return {
    opening: await endAt(db, first, from),
    closing: await endAt(db, last, to),
    result: text(dec(madeBy(last)).minus(madeBy(first))),
  };
}
