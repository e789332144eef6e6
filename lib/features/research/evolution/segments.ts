import { refusal } from "@/lib/core/errors";
import { type Bars, TIMEFRAME_MS } from "../bars/bar";
import type { Segment, SegmentName } from "./types";

const MIN_BARS = 300;
const IN_SAMPLE_SHARE = 0.5;
const SEARCHED_SHARE = 0.7;

/** The first half is in sample, the next fifth out of sample, and the last 30% the holdout. `toMs` is exclusive. */
export function segmentsOf(bars: Bars): Record<SegmentName, Segment> {
  const count = bars.close.length;
  if (count < MIN_BARS) {
    throw refusal(
      "invalid_input",
      `An evolution needs at least ${MIN_BARS} bars, and ${bars.symbol} has ${count}. Load more days, or a shorter timeframe.`,
    );
  }
  const segment = (from: number, to: number): Segment => ({
    from,
    to,
    fromMs: bars.openTimeMs[from] as number,
    toMs: (bars.openTimeMs[to - 1] as number) + TIMEFRAME_MS[bars.timeframe],
  });
  const [first, second] = [Math.round(count * IN_SAMPLE_SHARE), Math.round(count * SEARCHED_SHARE)];
  return { inSample: segment(0, first), outOfSample: segment(first, second), holdout: segment(second, count) };
}
