const SERIES_BELOW = 3;
const FRACTION_TERMS = 80;
const HALVINGS = 64;
/** Beyond this many deviations a tail is smaller than any float. */
const FARTHEST = 40;

const density = (z: number): number => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** Φ. A series near the middle, and Laplace's continued fraction in the tails, where the series would cancel. */
export function normalCdf(z: number): number {
  const distance = Math.abs(z);
  if (distance < SERIES_BELOW) {
    let sum = z;
    for (let term = z, odd = 3; Math.abs(term) > 1e-18; odd += 2) {
      term *= (z * z) / odd;
      sum += term;
    }
    return 0.5 + sum * density(z);
  }
  let fraction = distance;
  for (let k = FRACTION_TERMS; k >= 1; k--) fraction = distance + k / fraction;
  const tail = density(z) / fraction;
  return z < 0 ? tail : 1 - tail;
}

/** Φ⁻¹, for a probability strictly between 0 and 1. */
export function normalQuantile(probability: number): number {
  if (!(probability > 0 && probability < 1)) throw new RangeError(`${probability} is not a probability between 0 and 1.`);
  if (probability > 0.5) return -normalQuantile(1 - probability);
  let [low, high] = [-FARTHEST, 0];
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (normalCdf(middle) < probability) low = middle;
    else high = middle;
  }
  return high;
}
