import type { Reader } from "@/db/database";
import { type Decimal, dec, max, ZERO } from "@/lib/core/decimal";
import { distinctSorted } from "@/lib/core/records";
import { dayStartOf, type IsoTime } from "@/lib/core/time";
import { type ResultStep, summedResults } from "@/lib/features/curves";
import type { GroupTerms } from "./read-group";

export type LossKey = "dailyLoss" | "drawdown";

/** The losses that a set of accounts would have had as a group, from their own readings. It moves forward through the log. */
export class PastLosses {
  private next = 0;
  private result = ZERO;
  private peak: Decimal | null = null;
  private readonly dayStarts = new Map<IsoTime, Decimal>();

  constructor(
    private readonly steps: readonly ResultStep[],
    private readonly isSampled: boolean,
    private readonly timezone: string,
  ) {}

  /** `unstored` is what the deciding account saw of its own equity beyond its last reading. The peak counts from the first call. */
  at(seq: number, time: IsoTime, unstored: Decimal): Record<LossKey, Decimal> {
    for (let step = this.steps[this.next]; step && step.seq < seq; step = this.steps[++this.next]) {
      this.result = dec(step.result);
      const isTrueSum = !this.isSampled && this.steps[this.next + 1]?.at !== step.at;
      if (this.peak && isTrueSum) this.peak = max(this.peak, this.result);
    }
    const result = this.result.plus(unstored);
    this.peak = max(this.peak ?? result, result);
    return { dailyLoss: this.resultBefore(dayStartOf(time, this.timezone)).minus(result), drawdown: this.peak.minus(result) };
  }

  private resultBefore(dayStart: IsoTime): Decimal {
    const result = this.dayStarts.get(dayStart) ?? dec(this.steps.findLast(({ at }) => at < dayStart)?.result ?? 0);
    this.dayStarts.set(dayStart, result);
    return result;
  }
}

/** For decisions at these times, before which the members had these readings. */
export async function loadPastLosses(
  db: Reader,
  { accounts, limits }: GroupTerms,
  times: readonly IsoTime[],
  readingSeqs: readonly number[],
): Promise<PastLosses> {
  const isNeeded = limits.maxDailyLoss !== undefined || limits.maxDrawdown !== undefined;
  const wanted = distinctSorted([...times.map((time) => dayStartOf(time, limits.timezone)), ...distinctSorted(times).slice(-1)]);
  const { steps, isSampled } = await summedResults(db, accounts, { times: isNeeded ? wanted : [], seqs: readingSeqs });
  return new PastLosses(steps, isSampled, limits.timezone);
}
