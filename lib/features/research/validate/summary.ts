import { annualised, type Moments } from "../statistics/sharpe";
import type { ReturnSeries } from "./series";

const CURVE_POINTS = 400;

export interface ReturnStatistics {
  observations: number;
  periodsPerYear: number;
  years: number;
  from: string | null;
  to: string | null;
  /** Annual. */
  sharpe: number;
  skew: number;
  kurtosis: number;
  /** Of each period with the one before. */
  autocorrelation: number;
  /** In the series' unit. */
  total: number;
  maxDrawdown: number;
}

/** `value` is the result so far, in the series' unit. */
export interface CurvePoint {
  period: number;
  timeMs: number | null;
  value: number;
}

function autocorrelationOf(returns: readonly number[], { mean, deviation }: Moments): number {
  const sum = returns.reduce((total, value, i) => total + (value - mean) * ((returns[i - 1] ?? mean) - mean), 0);
  return sum / ((returns.length - 1) * deviation ** 2);
}

export function returnStatisticsOf(series: ReturnSeries, moments: Moments): { stats: ReturnStatistics; curve: CurvePoint[] } {
  const { returns, timesMs, periodsPerYear } = series;
  const compounds = series.unit === "fraction";
  const step = Math.ceil(returns.length / CURVE_POINTS);
  const curve: CurvePoint[] = [];
  let [total, peak, maxDrawdown] = [0, 0, 0];
  returns.forEach((value, i) => {
    total += compounds ? (1 + total) * value : value;
    peak = Math.max(peak, total);
    maxDrawdown = Math.max(maxDrawdown, (peak - total) / (compounds ? 1 + peak : 1));
    if (i % step === 0 || i === returns.length - 1) curve.push({ period: i + 1, timeMs: timesMs?.[i] ?? null, value: total });
  });
  const timeAt = (index: number): string | null => (timesMs ? new Date(timesMs.at(index) ?? 0).toISOString() : null);
  const stats = {
    observations: returns.length,
    periodsPerYear,
    years: returns.length / periodsPerYear,
    from: timeAt(0),
    to: timeAt(-1),
    sharpe: annualised(moments.sharpe, periodsPerYear),
    skew: moments.skew,
    kurtosis: moments.kurtosis,
    autocorrelation: autocorrelationOf(returns, moments),
    total,
    maxDrawdown,
  };
  return { stats, curve };
}
