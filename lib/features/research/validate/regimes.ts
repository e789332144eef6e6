import { annualised, CONFIDENCE, momentsOf, probabilisticSharpe } from "../statistics/sharpe";
import { groupedBy, type RegimeGroups, type ReturnSeries } from "./series";
import { MIN_SLICE, overall, type TestVerdict } from "./verdict";

const LOOKBACK = 20;
/** A move of this many standard errors over the lookback is a trend. */
const TREND_ERRORS = 1;

export interface RegimeResults {
  verdict: TestVerdict;
  basis: RegimeGroups["basis"];
  /** `sharpe` is annual, and null where the results are trades, not periods. */
  regimes: { regime: string; observations: number; mean: number; sharpe: number | null; verdict: TestVerdict }[];
}

/** A period is labelled by those before it, so a result never chooses its own regime. */
const trailing = <Label>(values: readonly number[], label: (earlier: number[]) => Label): (Label | null)[] =>
  values.map((_, i) => (i < LOOKBACK ? null : label(values.slice(i - LOOKBACK, i))));

export function byBenchmarkTrend(benchmark: readonly number[], returns: readonly number[]): RegimeGroups {
  const labels = trailing(benchmark, (earlier) => {
    const errors = momentsOf(earlier).sharpe * Math.sqrt(LOOKBACK);
    if (Math.abs(errors) < TREND_ERRORS) return "ranging";
    return errors > 0 ? "trending_up" : "trending_down";
  });
  return { basis: "benchmark trend", groups: groupedBy(labels, returns) };
}

function byOwnVolatility(returns: readonly number[]): RegimeGroups {
  const deviations = trailing(returns, (earlier) => momentsOf(earlier).deviation);
  const known = deviations.filter((deviation) => deviation !== null).sort((a, b) => a - b);
  const median = known[Math.floor(known.length / 2)] ?? 0;
  const labels = deviations.map((deviation) => (deviation === null ? null : deviation > median ? "volatile" : "calm"));
  return { basis: "own volatility", groups: groupedBy(labels, returns) };
}

export function resultsByRegime(series: ReturnSeries): RegimeResults {
  const { basis, groups } = series.regimes ?? byOwnVolatility(series.returns);
  const regimes = groups.map(([regime, results]): RegimeResults["regimes"][number] => {
    const moments = momentsOf(results);
    const { observations, mean } = moments;
    const sharpe = basis === "regime at entry" ? null : annualised(moments.sharpe, series.periodsPerYear);
    const figures = { regime, observations, mean, sharpe };
    if (observations < MIN_SLICE) return { ...figures, verdict: "INSUFFICIENT_DATA" };
    if (mean >= 0) return { ...figures, verdict: "PASS" };
    const surelyLoses = moments.deviation === 0 || probabilisticSharpe(moments) <= 1 - CONFIDENCE;
    return { ...figures, verdict: surelyLoses ? "FAIL" : "CAUTION" };
  });
  const judged = regimes.map(({ verdict }) => verdict).filter((verdict) => verdict !== "INSUFFICIENT_DATA");
  return { verdict: judged.length < 2 ? "INSUFFICIENT_DATA" : overall(judged), basis, regimes };
}
