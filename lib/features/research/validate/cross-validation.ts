import type { ReturnSeries } from "./series";
import { equalSpans, type PeriodRange, runSplit, type TrainTestSplit } from "./splits";
import { graded, MIN_SLICE, overall, type TestVerdict } from "./verdict";

const GROUPS = 6;
const EMBARGO_SHARE = 0.01;

export interface CrossValidation {
  verdict: TestVerdict;
  /** In periods. */
  purge: number;
  embargo: number;
  /** Annual Sharpe ratios. */
  splits: { inSample: number; outOfSample: number }[];
  profitable: number;
  /** How often the best in training fell to the lower half in the test. Null for a single strategy. */
  overfitProbability: number | null;
}

/** Every pair of groups is tested once. Training keeps `purge` periods away from a test group, and `embargo` more after it. */
export function purgedSplits(length: number, purge: number, embargo: number): TrainTestSplit[] {
  const groups = equalSpans(length, GROUPS);
  const around = (first: PeriodRange, second: PeriodRange): PeriodRange[] =>
    [
      { from: 0, to: first.from - purge },
      { from: first.to + purge + embargo, to: second.from - purge },
      { from: second.to + purge + embargo, to: length },
    ].filter(({ from, to }) => to > from);
  return groups.flatMap((first, i) =>
    groups.slice(i + 1).map((second) => ({ train: around(first, second), test: [first, second] })),
  );
}

export function crossValidate(series: ReturnSeries, purge: number): CrossValidation {
  const { length } = series.returns;
  const embargo = Math.ceil(length * EMBARGO_SHARE);
  const splits = purgedSplits(length, purge, embargo);
  const trained = ({ train }: TrainTestSplit): boolean => train.reduce((sum, { from, to }) => sum + to - from, 0) >= MIN_SLICE;
  if (length < GROUPS * MIN_SLICE || !splits.every(trained))
    return { verdict: "INSUFFICIENT_DATA", purge, embargo, splits: [], profitable: 0, overfitProbability: null };

  const results = splits.map((split) => runSplit(series, split));
  // A strategy that lost in training would not have been traded, whatever it did next.
  const profitable = results.filter(({ inSample, outOfSample }) => inSample > 0 && outOfSample > 0).length;
  const overfitProbability = series.rivals?.length
    ? results.filter(({ belowMedian }) => belowMedian).length / results.length
    : null;
  return {
    verdict: overall([graded(profitable / results.length, 0.8, 0.6), (overfitProbability ?? 0) > 0.5 ? "CAUTION" : "PASS"]),
    purge,
    embargo,
    splits: results.map(({ inSample, outOfSample }) => ({ inSample, outOfSample })),
    profitable,
    overfitProbability,
  };
}
