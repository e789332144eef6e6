import type { Bars } from "../bars/bar";

export interface EquityPoint {
  /** When the bar opened. */
  timeMs: number;
  /** One stake, plus all gains and losses so far. */
  equity: number;
}

/** About `points` evenly spaced points, always with the first bar and the last. `returns` starts at bar `from`. */
export function equityCurve(bars: Bars, returns: Float64Array, from = 0, points = 300): EquityPoint[] {
  const step = Math.ceil(returns.length / points);
  const curve: EquityPoint[] = [];
  let equity = 1;
  for (let index = 0; index < returns.length; index++) {
    equity += returns[index] as number;
    if (index % step !== 0 && index !== returns.length - 1) continue;
    curve.push({ timeMs: bars.openTimeMs[from + index] as number, equity: Math.round(equity * 1e5) / 1e5 });
  }
  return curve;
}
