import { annualised, momentsOf } from "../statistics/sharpe";
import type { ReturnSeries } from "./series";
import { graded, MIN_SLICE, overall, type TestVerdict } from "./verdict";

/** Periods by index: `from` inclusive, `to` exclusive. */
interface PeriodRange {
  from: number;
  to: number;
}

interface TrainTestSplit {
  train: PeriodRange[];
  test: PeriodRange[];
}

interface SplitResult {
  /** Annual, of the strategy that did best in training. */
  inSample: number;
  outOfSample: number;
  /** Whether most of the others did as well or better in the test. */
  belowMedian: boolean;
  testReturns: number[];
}

const equalSpans = (length: number, count: number): PeriodRange[] =>
  Array.from({ length: count }, (_, i) => ({
    from: Math.floor((i * length) / count),
    to: Math.floor(((i + 1) * length) / count),
  }));

const within = (returns: readonly number[], spans: readonly PeriodRange[]): number[] =>
  ([] as number[]).concat(...spans.map(({ from, to }) => returns.slice(from, to)));

/** Chooses among the strategies on the training periods alone, and measures that choice on the test periods. */
function runSplit({ returns, rivals = [], periodsPerYear }: ReturnSeries, { train, test }: TrainTestSplit): SplitResult {
  const sharpeIn = (strategy: number[], spans: PeriodRange[]): number =>
    annualised(momentsOf(within(strategy, spans)).sharpe, periodsPerYear);
  const scores = [returns, ...rivals].map((strategy) => ({
    strategy,
    inSample: sharpeIn(strategy, train),
    outOfSample: sharpeIn(strategy, test),
  }));
  const { strategy, inSample, outOfSample } = scores.reduce((best, next) => (next.inSample > best.inSample ? next : best));
  const beaten = scores.filter((other) => other.outOfSample < outOfSample).length;
  return { inSample, outOfSample, belowMedian: beaten <= rivals.length / 2, testReturns: within(strategy, test) };
}

const BLOCKS = 8;
const TRAINING_BLOCKS = 3;

export interface WalkForward {
  verdict: TestVerdict;
  /** `from` and `to` number the first and last tested period, from 1. Sharpe ratios are annual. */
  windows: { from: number; to: number; start: string | null; inSample: number; outOfSample: number }[];
  profitable: number;
  /** Of all the test windows, joined. */
  outOfSample: number | null;
}

/** Rolls three blocks of training, then one of testing, through the series. */
export function walkForward(series: ReturnSeries): WalkForward {
  if (series.returns.length < BLOCKS * MIN_SLICE)
    return { verdict: "INSUFFICIENT_DATA", windows: [], profitable: 0, outOfSample: null };
  const blocks = equalSpans(series.returns.length, BLOCKS);
  const results = blocks
    .slice(TRAINING_BLOCKS)
    .map((block, i) => ({ block, ...runSplit(series, { train: blocks.slice(i, i + TRAINING_BLOCKS), test: [block] }) }));
  const windows = results.map(({ block: { from, to }, inSample, outOfSample }) => {
    const startMs = series.timesMs?.[from];
    return { from: from + 1, to, start: startMs === undefined ? null : new Date(startMs).toISOString(), inSample, outOfSample };
  });
  const profitable = windows.filter(({ outOfSample }) => outOfSample > 0).length;
  const outOfSample = annualised(momentsOf(results.flatMap(({ testReturns }) => testReturns)).sharpe, series.periodsPerYear);
  return { verdict: outOfSample > 0 ? graded(profitable / windows.length, 0.8, 0.6) : "FAIL", windows, profitable, outOfSample };
}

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
