/** What the Sharpe statistics need to know of a series. */
export interface SharpeSample {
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
