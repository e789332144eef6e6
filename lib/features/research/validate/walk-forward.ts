import { annualised, momentsOf } from "../statistics";
import type { ReturnSeries } from "./series";
import { equalSpans, runSplit } from "./splits";
import { graded, MIN_SLICE, type TestVerdict } from "./verdict";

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
