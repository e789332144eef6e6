import type { Bars } from "@/lib/features/research/bars/bar";
import { randomWalk } from "@/lib/features/research/bars/synthetic";

/** The same bars before `cut`, and an unrelated random walk from there on. */
export function withOtherFuture(bars: Bars, cut: number, seed: number): Bars {
  const other = randomWalk({ seed, bars: bars.close.length, timeframe: bars.timeframe, startMs: bars.openTimeMs[0] });
  for (const column of ["open", "high", "low", "close", "volume"] as const) other[column].set(bars[column].subarray(0, cut));
  return other;
}
