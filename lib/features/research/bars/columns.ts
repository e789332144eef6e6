import type { BarRange, Bars } from "./bar";

export const BAR_COLUMNS = ["openTimeMs", "open", "high", "low", "close", "volume"] as const;
type BarColumn = (typeof BAR_COLUMNS)[number];
export type BarRow = Record<BarColumn, number>;
export type SeriesName = Omit<Bars, BarColumn>;

export const MAX_BARS = 1_000_000;

export const valueAt = (column: Float64Array, index: number): number => column[index] ?? Number.NaN;

export function barsWith({ symbol, timeframe, source }: SeriesName, column: (name: BarColumn) => Float64Array): Bars {
  const columns = Object.fromEntries(BAR_COLUMNS.map((name) => [name, column(name)]));
  return { symbol, timeframe, source, ...(columns as Record<BarColumn, Float64Array>) };
}

export const barsOfRows = (series: SeriesName, rows: readonly BarRow[]): Bars =>
  barsWith(series, (name) => new Float64Array(rows.map((row) => row[name])));

/** A copy, so that changing it changes nothing else. */
export const sliceBars = (bars: Bars, { from, to }: BarRange): Bars => barsWith(bars, (name) => bars[name].slice(from, to));

/** How many of the ascending `times` are at or before `timeMs`. */
export function countUpTo(times: Float64Array, timeMs: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (valueAt(times, middle) <= timeMs) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What makes a bar impossible, or null. */
export function faultOf({ open, high, low, close, volume }: BarRow): string | null {
  if (![open, high, low, close].every((price) => price > 0 && Number.isFinite(price))) return "a price is not above zero";
  if (high < Math.max(open, close, low)) return `the high, ${high}, is below another of the bar's prices`;
  if (low > Math.min(open, close)) return `the low, ${low}, is above another of the bar's prices`;
  return volume >= 0 && Number.isFinite(volume) ? null : "the volume is below zero";
}
