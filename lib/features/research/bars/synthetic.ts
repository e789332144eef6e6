import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { mersenne } from "pure-rand/generator/mersenne";
import { type Bars, TIMEFRAME_MS, type Timeframe } from "./bar";
import { barsWith } from "./columns";

export interface WalkOptions {
  seed: number;
  /** How many. */
  bars: number;
  symbol?: string;
  timeframe?: Timeframe;
  startMs?: number;
  startPrice?: number;
  /** The standard deviation of a year's log return. */
  annualVolatility?: number;
  /** The expected return of bar `index`, for planting an edge. `made` is filled up to the bar before it. */
  drift?(index: number, made: Bars): number;
}

const YEAR_MS = 365 * TIMEFRAME_MS["1d"];

/** Seeded bars without gaps. With no `drift` the price is a martingale: no rule can expect to gain from it. */
export function randomWalk(options: WalkOptions): Bars {
  const { seed, symbol = "SYNTH", timeframe = "1h", startMs = Date.UTC(2015, 0, 5), annualVolatility = 0.5 } = options;
  const made = barsWith({ symbol, timeframe, source: `a random walk, seed ${seed}` }, () => new Float64Array(options.bars));
  const generator = mersenne(seed);
  const uniform = (): number => uniformFloat32(generator);
  const exponential = (): number => -Math.log(1 - uniform());
  const variance = (annualVolatility ** 2 * TIMEFRAME_MS[timeframe]) / YEAR_MS;

  let price = options.startPrice ?? 100;
  for (let i = 0; i < options.bars; i++) {
    made.openTimeMs[i] = startMs + i * TIMEFRAME_MS[timeframe];
    const noise = Math.sqrt(2 * variance * exponential()) * Math.cos(2 * Math.PI * uniform());
    const move = noise - variance / 2 + (options.drift?.(i, made) ?? 0);
    // The extremes of a Brownian path between the two ends, so that a stop inside a bar is hit as often as it should be.
    const reach = (): number => Math.sqrt(move * move + 2 * variance * exponential());
    const close = price * Math.exp(move);
    made.open[i] = price;
    made.high[i] = Math.max(price, close, price * Math.exp((move + reach()) / 2));
    made.low[i] = Math.min(price, close, price * Math.exp((move - reach()) / 2));
    made.close[i] = close;
    made.volume[i] = Math.round(500 + 1000 * uniform());
    price = close;
  }
  return made;
}
