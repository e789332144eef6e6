import { parseInput, refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/wording";
import { annualised, type Moments, momentsOf } from "../statistics/sharpe";
import { type Deflation, deflate } from "./deflation";
import { type RegimeResults, resultsByRegime } from "./regimes";
import { type ValidateOptions, validateOptionsSchema } from "./request";
import { checkLength, type ReturnSeries } from "./series";
import { type CrossValidation, crossValidate, type WalkForward, walkForward } from "./splits";
import { overall, type ValidationVerdict } from "./verdict";

export const DISCLAIMER = "These statistics describe past results. A pass is not a forecast, and is not advice.";

const CURVE_POINTS = 400;

interface ReturnStatistics {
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

function returnStatisticsOf(series: ReturnSeries, moments: Moments): { stats: ReturnStatistics; curve: CurvePoint[] } {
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

/** Plain data that survives JSON. */
export interface Validation {
  name: string;
  format: ReturnSeries["format"];
  unit: ReturnSeries["unit"];
  verdict: ValidationVerdict;
  stats: ReturnStatistics;
  tests: { deflation: Deflation; walkForward: WalkForward; regimes: RegimeResults; crossValidation: CrossValidation };
  curve: CurvePoint[];
  notes: string[];
}

function warningsOf({ autocorrelation, observations }: ReturnStatistics, { trials }: Deflation): string[] {
  const warnings = [];
  if (trials === 1) warnings.push("Counted as the only strategy tried. If others were tried, the deflated figure is too high.");
  if (autocorrelation > Math.max(0.1, 3 / Math.sqrt(observations)))
    warnings.push(
      `Each period's result is correlated with the one before (autocorrelation ${autocorrelation.toFixed(2)}), so the confidence is overstated.`,
    );
  return warnings;
}

export function validateReturns(given: ReturnSeries, options: ValidateOptions = {}): Validation {
  const { periodsPerYear = given.periodsPerYear, purge, ...search } = parseInput(validateOptionsSchema, options);
  const series = { ...given, periodsPerYear };
  const { name, format, unit, returns } = series;
  checkLength(returns.length, name);
  if (returns.length < 2)
    throw refusal(
      "invalid_input",
      `${name}: a Sharpe ratio needs at least 2 periods, and there is ${returns.length === 1 ? "one" : "none"}.`,
    );
  const moments = momentsOf(returns);
  if (moments.deviation === 0)
    throw refusal("invalid_input", `${name}: every period has the same result, so it has no Sharpe ratio.`);

  const { stats, curve } = returnStatisticsOf(series, moments);
  if (!Number.isFinite(stats.total))
    throw refusal("invalid_input", `${name}: the returns compound beyond any number. Are they percentages, or money?`);
  const tests = {
    deflation: deflate(series, moments, search),
    walkForward: walkForward(series),
    regimes: resultsByRegime(series),
    crossValidation: crossValidate(series, purge ?? series.holdPeriods ?? 1),
  };
  const verdict = overall(Object.values(tests).map((test) => test.verdict));
  const undated =
    series.timesMs || options.periodsPerYear ? [] : [`There are no dates, so ${periodsPerYear} periods are taken as a year.`];
  return {
    name,
    format,
    unit,
    verdict,
    stats,
    tests,
    curve,
    notes: [...series.notes, ...undated, ...warningsOf(stats, tests.deflation)],
  };
}

export const findingOf = ({ verdict, stats, tests: { deflation } }: Validation): string =>
  `${verdict}: annual Sharpe ratio ${stats.sharpe.toFixed(2)}, deflated confidence ${deflation.deflated.toFixed(4)} after ${counted(deflation.trials, "trial")}.`;
