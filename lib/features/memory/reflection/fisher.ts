export interface Share {
  count: number;
  of: number;
}

function logChoose(n: number, k: number): number {
  let total = 0;
  for (let step = 1; step <= Math.min(k, n - k); step++) total += Math.log((n - step + 1) / step);
  return total;
}

/** Fisher's exact test, one-sided: the chance of a share this high in `a`, if both samples had the same rate. */
export function chanceOfExcess(a: Share, b: Share): number {
  const hits = a.count + b.count;
  let logTerm = logChoose(a.of, a.count) + logChoose(b.of, b.count) - logChoose(a.of + b.of, hits);
  let tail = 0;
  for (let inA = a.count; inA <= Math.min(a.of, hits); inA++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((a.of - inA) / (inA + 1)) + Math.log((hits - inA) / (b.of - hits + inA + 1));
  }
  return Math.min(1, tail);
}
