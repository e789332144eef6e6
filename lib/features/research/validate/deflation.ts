import {
  annualised,
  CONFIDENCE,
  expectedMaxSharpe,
  luckVariance,
  type Moments,
  minBacktestYears,
  minTrackRecord,
  momentsOf,
  probabilisticSharpe,
} from "../statistics/sharpe";
import type { ReturnSeries } from "./series";
import { graded, type TestVerdict } from "./verdict";

/** The formulas hold for long samples. */
const MIN_OBSERVATIONS = 30;
const CAUTION_CONFIDENCE = 0.9;

/** Sharpe ratios are annual. A length is null when none would be enough. */
export interface Deflation {
  verdict: TestVerdict;
  trials: number;
  trialSpread: number;
  benchmarkSharpe: number;
  /** What the best of that many trials is expected to show above the benchmark by luck. */
  luckSharpe: number;
  probabilistic: number;
  deflated: number;
  minBacktestYears: number | null;
  minTrackRecordPeriods: number | null;
  minTrackRecordYears: number | null;
}

const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);

export function deflate(
  { returns, rivals = [], periodsPerYear }: ReturnSeries,
  moments: Moments,
  { trials: stated, trialSpread, benchmarkSharpe }: { trials: number; trialSpread?: number; benchmarkSharpe: number },
): Deflation {
  const trials = Math.max(stated, rivals.length + 1);
  const measured = momentsOf([returns, ...rivals].map((strategy) => momentsOf(strategy).sharpe)).deviation ** 2;
  // A few similar variants would show almost no spread, and so excuse any number of trials.
  const variance = trialSpread ? trialSpread ** 2 / periodsPerYear : Math.max(measured, luckVariance(moments.observations));
  const benchmark = benchmarkSharpe / Math.sqrt(periodsPerYear);
  const luck = expectedMaxSharpe(trials, variance);
  const deflated = probabilisticSharpe(moments, benchmark + luck);
  const trackRecord = minTrackRecord(moments, benchmark);
  return {
    verdict: moments.observations < MIN_OBSERVATIONS ? "INSUFFICIENT_DATA" : graded(deflated, CONFIDENCE, CAUTION_CONFIDENCE),
    trials,
    trialSpread: annualised(Math.sqrt(variance), periodsPerYear),
    benchmarkSharpe,
    luckSharpe: annualised(luck, periodsPerYear),
    probabilistic: probabilisticSharpe(moments, benchmark),
    deflated,
    minBacktestYears: finite(minBacktestYears(trials, annualised(moments.sharpe, periodsPerYear))),
    minTrackRecordPeriods: finite(Math.ceil(trackRecord)),
    minTrackRecordYears: finite(trackRecord / periodsPerYear),
  };
}
