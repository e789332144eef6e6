import type { SharpeSample } from "./moments";
import { normalCdf, normalQuantile } from "./normal";

const EULER_GAMMA = 0.5772156649015329;
export const CONFIDENCE = 0.95;

export interface TrialCount {
  /** How many strategies were tried, this one included. */
  trials: number;
  /** Of the trials' per-period Sharpe ratios. By default what luck alone gives, 1 / (observations − 1). */
  variance?: number;
}

/** How much skew and fat tails widen the error of a Sharpe ratio. */
const errorFactor = ({ sharpe, skew, kurtosis }: Omit<SharpeSample, "observations">): number =>
  Math.max(Number.EPSILON, 1 - skew * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2);

/** The confidence that the true per-period Sharpe ratio is above `benchmark` (Bailey and López de Prado, 2012). */
export function probabilisticSharpe(sample: SharpeSample, benchmark = 0): number {
  return normalCdf((sample.sharpe - benchmark) * Math.sqrt(Math.max(0, sample.observations - 1) / errorFactor(sample)));
}

/** The Sharpe ratio to expect of the best of `trials` strategies without skill. With no `variance`, in deviations. */
export function expectedMaxSharpe(trials: number, variance = 1): number {
  if (trials < 2) return 0;
  const best = -(1 - EULER_GAMMA) * normalQuantile(1 / trials) - EULER_GAMMA * normalQuantile(1 / (trials * Math.E));
  return Math.sqrt(variance) * best;
}

export const luckVariance = (observations: number): number => 1 / Math.max(1, observations - 1);

/** A probability: that the true Sharpe ratio is above what the search would have found by luck (2014). */
export function deflatedSharpe(sample: SharpeSample, { trials, variance }: TrialCount): number {
  return probabilisticSharpe(sample, expectedMaxSharpe(trials, variance ?? luckVariance(sample.observations)));
}

/** With fewer years than this, luck is expected to reach `annualSharpe`. Infinite unless that is positive. */
export function minBacktestYears(trials: number, annualSharpe: number): number {
  return annualSharpe > 0 ? (expectedMaxSharpe(trials) / annualSharpe) ** 2 : Number.POSITIVE_INFINITY;
}

/** The observations needed to show that the Sharpe ratio is above the per-period `benchmark`. Infinite if it is not. */
export function minTrackRecord(sample: Omit<SharpeSample, "observations">, benchmark = 0, confidence = CONFIDENCE): number {
  if (sample.sharpe <= benchmark) return Number.POSITIVE_INFINITY;
  return 1 + errorFactor(sample) * (normalQuantile(confidence) / (sample.sharpe - benchmark)) ** 2;
}
