import type { Reader } from "@/db/database";
import type { DecimalText } from "@/lib/core/decimal";
import { type IsoTime, iso, msOf } from "@/lib/core/time";
import { holdsMoreThan, readingsAmong, readingsBefore, readingsWithin } from "./find-readings";
import { resultsOfFormat1 } from "./format-1";
import { MOST_SUMMED } from "./read-curve";
import { RunningSum } from "./running-sum";

export interface ResultStep {
  seq: number;
  at: IsoTime;
  result: DecimalText;
}

interface Wanted {
  /** In order. The sum is true just before each of these times, and it runs from the first to the last. */
  times: readonly IsoTime[];
  /** Readings that it must hold. */
  seqs: readonly number[];
}

/**
 * The sum of these accounts' results after each reading, in the log's order. The caller has checked who may read them.
 * With too many readings it is sampled: it holds only those that are wanted, and the steps between them are not true sums.
 */
export async function summedResults(
  db: Reader,
  accounts: readonly string[],
  { times, seqs }: Wanted,
): Promise<{ steps: ResultStep[]; isSampled: boolean }> {
  const [from, last] = [times[0], times.at(-1)];
  if (!from || !last) return { steps: [], isSampled: false };
  const span = { from, to: iso(msOf(last) + 1) };
  const isSampled = await holdsMoreThan(db, accounts, span, MOST_SUMMED);
  const found = [
    ...(await readingsBefore(db, accounts, isSampled ? times : [from])),
    ...(isSampled ? [] : await readingsWithin(db, accounts, span)),
    ...(await readingsAmong(db, seqs)),
  ];
  const sum = new RunningSum(await resultsOfFormat1(db, accounts));
  const steps = [...new Map(found.map((reading) => [reading.seq, reading])).values()]
    .sort((a, b) => a.seq - b.seq)
    .map((reading): ResultStep => {
      sum.take(reading);
      return { seq: reading.seq, at: reading.at, result: sum.pointAt(reading.at).result };
    });
  return { steps, isSampled };
}
