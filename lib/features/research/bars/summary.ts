import { type IsoTime, iso } from "@/lib/core/time";
import { type Bars, TIMEFRAME_MS } from "./bar";
import { valueAt } from "./columns";

interface BarGap {
  /** When the bar before it closed, and the bar after it opened. */
  from: IsoTime;
  to: IsoTime;
  missingBars: number;
  /** It lies between a Friday noon and the next Monday's end, UTC, and takes in the Saturday noon. */
  weekend: boolean;
}

const { "1h": HOUR_MS, "1w": WEEK_MS } = TIMEFRAME_MS;
const A_FRIDAY_NOON_MS = Date.UTC(1970, 0, 2, 12);

function isWeekend(fromMs: number, toMs: number): boolean {
  const fridayNoonMs = fromMs - ((fromMs - A_FRIDAY_NOON_MS) % WEEK_MS);
  const [fromHour, toHour] = [(fromMs - fridayNoonMs) / HOUR_MS, (toMs - fridayNoonMs) / HOUR_MS];
  return fromHour <= 24 && toHour > 24 && toHour < 84;
}

/** Every stretch without bars, oldest first. A daily bar that a change of clocks moves by an hour leaves none. */
export function gapsOf({ openTimeMs, timeframe }: Bars): BarGap[] {
  const barMs = TIMEFRAME_MS[timeframe];
  const gaps: BarGap[] = [];
  for (let i = 1; i < openTimeMs.length; i++) {
    const [fromMs, toMs] = [valueAt(openTimeMs, i - 1) + barMs, valueAt(openTimeMs, i)];
    const missingBars = Math.round((toMs - fromMs) / barMs);
    if (missingBars > 0) gaps.push({ from: iso(fromMs), to: iso(toMs), missingBars, weekend: isWeekend(fromMs, toMs) });
  }
  return gaps;
}

const MAX_GAPS_LISTED = 20;

export function summariseBars(bars: Bars) {
  const { symbol, timeframe, source, openTimeMs } = bars;
  const all = gapsOf(bars);
  const gaps = all.filter(({ weekend }) => !weekend);
  return {
    symbol,
    timeframe,
    source,
    bars: openTimeMs.length,
    /** The first bar's opening, and the last one's close. */
    from: iso(valueAt(openTimeMs, 0)),
    to: iso(valueAt(openTimeMs, openTimeMs.length - 1) + TIMEFRAME_MS[timeframe]),
    /** Weekends are counted apart from all the other figures. */
    gaps: {
      count: gaps.length,
      missingBars: gaps.reduce((sum, gap) => sum + gap.missingBars, 0),
      weekends: all.length - gaps.length,
      longest: gaps.toSorted((a, b) => b.missingBars - a.missingBars).slice(0, MAX_GAPS_LISTED),
    },
  };
}

export type BarsSummary = ReturnType<typeof summariseBars>;
