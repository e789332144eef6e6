import type { TradeContext } from "@/lib/core/trade";
import { type Bars, TIMEFRAME_MS } from "./bar";
import { valueAt } from "./columns";

/** The column of one of these fields holds an index into its list. */
export const LABELS = {
  session: ["asia", "london", "overlap", "newyork"],
  regime: ["trending_up", "trending_down", "ranging", "volatile"],
  volatility_regime: ["low", "normal", "high", "extreme"],
} as const;
export type LabelField = keyof typeof LABELS;
export const LABEL_FIELDS = ["session", "regime", "volatility_regime"] as const;

/** `atr` is of the bars' own timeframe. `hour_utc`, `day_of_week` (Monday is 0) and `session` are of a bar's opening. */
export const NUMBER_FIELDS = [
  "hour_utc",
  "day_of_week",
  "atr",
  "atr_d1",
  "atr_h1",
  "atr_percentile",
  "trend_12h_pct",
  "trend_24h_pct",
  "price",
] as const;
export const FEATURE_FIELDS = [...NUMBER_FIELDS, ...LABEL_FIELDS] as const;
type FeatureField = (typeof FEATURE_FIELDS)[number];

/** Entry `i` is what is known at the close of bar `i`. NaN: too few bars so far, or bars too coarse to tell. */
export type Features = Record<FeatureField, Float64Array>;

const { "1h": HOUR_MS, "1d": DAY_MS } = TIMEFRAME_MS;
const THURSDAY = 3;
const VOLATILITY_BARS = 100;
const VOLATILE_MULTIPLE = 1.5;
const TREND_BARS = 24;
const TREND_ATRS = 3;

const hourOf = (timeMs: number): number => Math.floor(timeMs / HOUR_MS) % 24;

/** An index into `LABELS.session`. */
export function sessionOf(timeMs: number): number {
  const hour = hourOf(timeMs);
  return hour < 8 || hour >= 22 ? 0 : hour < 13 ? 1 : hour < 16 ? 2 : 3;
}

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

/** Against the latest close that is at least `spanMs` older. */
function trendOf({ openTimeMs, close, timeframe }: Bars, spanMs: number): Float64Array {
  const trend = new Float64Array(close.length).fill(Number.NaN);
  if (spanMs < TIMEFRAME_MS[timeframe]) return trend;
  for (let i = 0, then = -1; i < trend.length; i++) {
    while (valueAt(openTimeMs, then + 1) <= valueAt(openTimeMs, i) - spanMs) then++;
    if (then >= 0) trend[i] = (valueAt(close, i) / valueAt(close, then) - 1) * 100;
  }
  return trend;
}

function regimesOf(close: Float64Array, atr: Float64Array): Pick<Features, "atr_percentile" | "volatility_regime" | "regime"> {
  const unknown = (): Float64Array => new Float64Array(atr.length).fill(Number.NaN);
  const [percentiles, volatility, regime] = [unknown(), unknown(), unknown()];
  for (let i = VOLATILITY_BARS; i < atr.length; i++) {
    const now = valueAt(atr, i);
    let [rank, sum] = [0, 0];
    for (let earlier = i - VOLATILITY_BARS; earlier < i; earlier++) {
      const then = atr[earlier] as number;
      rank += Number(then < now) + Number(then <= now);
      sum += then;
    }
    if (Number.isNaN(sum)) continue;
    const percentile = (50 * rank) / VOLATILITY_BARS;
    percentiles[i] = percentile;
    volatility[i] = percentile < 25 ? 0 : percentile < 75 ? 1 : percentile < 90 ? 2 : 3;
    const move = valueAt(close, i) - valueAt(close, i - TREND_BARS);
    if (now > (VOLATILE_MULTIPLE * sum) / VOLATILITY_BARS) regime[i] = 3;
    else regime[i] = move > TREND_ATRS * now ? 0 : move < -TREND_ATRS * now ? 1 : 2;
  }
  return { atr_percentile: percentiles, volatility_regime: volatility, regime };
}

export function featuresOf(bars: Bars): Features {
  const atr = atrOf(bars, TIMEFRAME_MS[bars.timeframe]);
  return {
    hour_utc: bars.openTimeMs.map(hourOf),
    day_of_week: bars.openTimeMs.map((timeMs) => (Math.floor(timeMs / DAY_MS) + THURSDAY) % 7),
    session: bars.openTimeMs.map(sessionOf),
    atr,
    atr_h1: bars.timeframe === "1h" ? atr : atrOf(bars, HOUR_MS),
    atr_d1: atrOf(bars, DAY_MS),
    trend_12h_pct: trendOf(bars, 12 * HOUR_MS),
    trend_24h_pct: trendOf(bars, 24 * HOUR_MS),
    price: bars.close,
    ...regimesOf(bars.close, atr),
  };
}

/** The conditions at the close of a bar, as recall compares them. What is not known is left out. */
export function contextAt(features: Features, index: number): TradeContext {
  const label = (field: LabelField): string | undefined => LABELS[field][valueAt(features[field], index)];
  const context: TradeContext = {
    regime: label("regime"),
    volatilityRegime: label("volatility_regime"),
    session: label("session"),
    atrD1: valueAt(features.atr_d1, index),
    atrH1: valueAt(features.atr_h1, index),
    price: valueAt(features.price, index),
  };
  return Object.fromEntries(Object.entries(context).filter(([, value]) => value !== undefined && !Number.isNaN(value)));
}
