import { annualised, momentsOf } from "../statistics";
import type { ReturnSeries } from "./series";

/** Periods by index: `from` inclusive, `to` exclusive. */
export interface PeriodRange {
  from: number;
  to: number;
}

export interface TrainTestSplit {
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

export const equalSpans = (length: number, count: number): PeriodRange[] =>
  Array.from({ length: count }, (_, i) => ({
    from: Math.floor((i * length) / count),
    to: Math.floor(((i + 1) * length) / count),
  }));

const within = (returns: readonly number[], spans: readonly PeriodRange[]): number[] =>
  ([] as number[]).concat(...spans.map(({ from, to }) => returns.slice(from, to)));

/** Chooses among the strategies on the training periods alone, and measures that choice on the test periods. */
export function runSplit({ returns, rivals = [], periodsPerYear }: ReturnSeries, { train, test }: TrainTestSplit): SplitResult {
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
