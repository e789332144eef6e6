import { type IsoTime, iso } from "@/lib/core/time";
import { type Bars, TIMEFRAME_MS } from "./bar";
import { type SeriesName, valueAt } from "./columns";
import { type BarGap, gapsOf } from "./gaps";

const MAX_GAPS_LISTED = 20;

export interface BarsSummary extends SeriesName {
  bars: number;
  /** The first bar's opening, and the last one's close. */
  from: IsoTime;
  to: IsoTime;
  /** Weekends are counted apart from all the other figures. */
  gaps: { count: number; missingBars: number; weekends: number; longest: BarGap[] };
}

export function summariseBars(bars: Bars): BarsSummary {
  const { symbol, timeframe, source, openTimeMs } = bars;
  const all = gapsOf(bars);
  const gaps = all.filter(({ weekend }) => !weekend);
  return {
    symbol,
    timeframe,
    source,
    bars: openTimeMs.length,
    from: iso(valueAt(openTimeMs, 0)),
    to: iso(valueAt(openTimeMs, openTimeMs.length - 1) + TIMEFRAME_MS[timeframe]),
    gaps: {
      count: gaps.length,
      missingBars: gaps.reduce((sum, gap) => sum + gap.missingBars, 0),
      weekends: all.length - gaps.length,
      longest: gaps.toSorted((a, b) => b.missingBars - a.missingBars).slice(0, MAX_GAPS_LISTED),
    },
  };
}
