import { type Bars, TIMEFRAME_MS } from "./bar";
import { valueAt } from "./columns";

const ATR_PERIODS = 14;

/**
 * At each bar's close, the mean true range of the last 14 finished periods of `periodMs`, which are put together
 * from the bars. A plain mean, unlike Wilder's, forgets: where the series begins does not change it.
 */
export function atrOf(bars: Bars, periodMs: number): Float64Array {
  const barMs = TIMEFRAME_MS[bars.timeframe];
  const atr = new Float64Array(bars.close.length).fill(Number.NaN);
  if (periodMs < barMs) return atr;
  const ranges = new Float64Array(ATR_PERIODS).fill(Number.NaN);
  let [finished, mean, period, high, low] = [0, Number.NaN, Number.NaN, Number.NaN, Number.NaN];

  function finishPeriod(): void {
    ranges[finished++ % ATR_PERIODS] = high - low;
    let sum = 0;
    for (let age = 0; age < ATR_PERIODS; age++) sum += valueAt(ranges, (finished + age) % ATR_PERIODS);
    mean = sum / ATR_PERIODS;
    period = Number.NaN;
  }

  for (let i = 0; i < atr.length; i++) {
    const openMs = valueAt(bars.openTimeMs, i);
    const current = Math.floor(openMs / periodMs);
    if (!Number.isNaN(period) && current !== period) finishPeriod();
    if (Number.isNaN(period)) {
      period = current;
      // The first period has no close before it, and may be only partly there, so it gives no range.
      high = low = i === 0 ? Number.NaN : valueAt(bars.close, i - 1);
    }
    high = Math.max(high, valueAt(bars.high, i));
    low = Math.min(low, valueAt(bars.low, i));
    if (periodMs === barMs || openMs + barMs >= (current + 1) * periodMs) finishPeriod();
    atr[i] = mean;
  }
  return atr;
}
