import type { IsoTime } from "@/lib/core/time";
import type { RoundTrip } from "@/lib/core/trade";

const RECENT_TRADES = 20;
const MIN_TRADES_FOR_DRIFT = 5;
const DRIFT_GAP = 0.15;
const MAX_TRADE_WEIGHT = 2;

/** How far the record supports one strategy on one symbol: Beta(alpha, beta), from Beta(1, 1). */
export interface Belief {
  id: string;
  /** Null for trades that name none. */
  strategy: string | null;
  symbol: string;
  proposition: string;
  alpha: number;
  beta: number;
  /** alpha ÷ (alpha + beta). */
  confidence: number;
  sampleSize: number;
  /** Of the last 20 trades, from 0 to 1. Null for an imported belief. */
  recentWinRate: number | null;
  drifting: boolean;
  updatedAt: IsoTime;
}

export class BeliefAccumulator {
  private alpha = 1;
  private beta = 1;
  private sampleSize = 0;
  private readonly recent: boolean[] = [];
  private updatedAt: IsoTime = "";

  add({ r, closedAt }: RoundTrip, won: boolean): void {
    this[won ? "alpha" : "beta"] += r === null ? 1 : Math.min(MAX_TRADE_WEIGHT, Math.abs(r));
    this.sampleSize += 1;
    this.updatedAt = closedAt;
    if (this.recent.push(won) > RECENT_TRADES) this.recent.shift();
  }

  belief(strategy: string | null, symbol: string): Belief {
    const { alpha, beta, sampleSize, recent, updatedAt } = this;
    const confidence = alpha / (alpha + beta);
    const recentWinRate = recent.filter(Boolean).length / recent.length;
    return {
      id: `belief:${encodeURIComponent(symbol)}:${encodeURIComponent(strategy ?? "")}`,
      strategy,
      symbol,
      proposition: strategy === null ? `Trades in ${symbol} without a named strategy win.` : `${strategy} wins on ${symbol}.`,
      alpha,
      beta,
      confidence,
      sampleSize,
      recentWinRate,
      drifting: recent.length >= MIN_TRADES_FOR_DRIFT && Math.abs(recentWinRate - confidence) > DRIFT_GAP,
      updatedAt,
    };
  }
}
