/** The chance of at least `k` successes in `n` trials, each with the chance `p`. */
export function binomialTail(k: number, n: number, p: number): number {
  if (k <= 0) return 1;
  if (k > n || p <= 0) return 0;
  if (p >= 1) return 1;
  // In logarithms, since (1 − p)ⁿ underflows from about a thousand trials.
  const logOdds = Math.log(p) - Math.log1p(-p);
  let logTerm = n * Math.log1p(-p);
  let tail = 0;
  for (let successes = 1; successes <= n; successes++) {
    logTerm += Math.log((n - successes + 1) / successes) + logOdds;
    if (successes >= k) tail += Math.exp(logTerm);
  }
  return Math.min(1, tail);
}
