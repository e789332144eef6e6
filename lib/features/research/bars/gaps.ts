import { type IsoTime, iso } from "@/lib/core/time";
import { type Bars, TIMEFRAME_MS } from "./bar";
import { valueAt } from "./columns";

export interface BarGap {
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
