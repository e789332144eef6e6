import { normalCdf, normalQuantile } from "./normal";

/** What the Sharpe statistics need to know of a series. */
interface SharpeSample {
  observations: number;
  /** Per period, never annualised. */
  sharpe: number;
  skew: number;
  /** 3 for normal returns. */
  kurtosis: number;
}

export interface Moments extends SharpeSample {
  mean: number;
  /** With n − 1. Zero if the returns do not vary, and then so is `sharpe`. */
  deviation: number;
}

/** A spread this small beside the mean is the rounding of a constant. */
const ROUNDING = 1e-10;

export function momentsOf(returns: ArrayLike<number>): Moments {
  const observations = returns.length;
  let sum = 0;
  for (let i = 0; i < observations; i++) sum += returns[i] as number;
  const mean = observations === 0 ? 0 : sum / observations;
  let [second, third, fourth] = [0, 0, 0];
  for (let i = 0; i < observations; i++) {
    const away = (returns[i] as number) - mean;
    const squared = away * away;
    second += squared;
    third += squared * away;
    fourth += squared * squared;
  }
  const deviation = observations < 2 ? 0 : Math.sqrt(second / (observations - 1));
  if (deviation <= ROUNDING * Math.abs(mean)) return { observations, mean, deviation: 0, sharpe: 0, skew: 0, kurtosis: 3 };
  const variance = second / observations;
  const [skew, kurtosis] = [third / observations / variance ** 1.5, fourth / observations / variance ** 2];
  return { observations, mean, deviation, sharpe: mean / deviation, skew, kurtosis };
}

export const annualised = (sharpe: number, periodsPerYear: number): number => sharpe * Math.sqrt(periodsPerYear);

const EULER_GAMMA = 0.5772156649015329;
export const CONFIDENCE = 0.95;

interface TrialCount {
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

/** Rounded down, so that a near miss never reads as the pass mark. */
export const shownConfidence = (probability: number): string => (Math.floor(probability * 1e3) / 1e3).toFixed(3);
