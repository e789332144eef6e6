import { secondsBetween } from "@/lib/core/time";
import type { RoundTrip } from "@/lib/core/trade";

const MIN_TRADES_FOR_KELLY = 10;

/** How one strategy is traded on one symbol. A figure that the trades cannot give is null. */
export interface Habit {
  strategy: string | null;
  symbol: string;
  sampleSize: number;
  /** From 0 to 1. */
  winRate: number;
  winnerHoldSeconds: number | null;
  loserHoldSeconds: number | null;
  /** Winners' mean hold ÷ losers'. */
  dispositionRatio: number | null;
  meanQty: number | null;
  qtyVariance: number | null;
  /** A quarter of Kelly's, within [0, 0.5], from 10 trades with R. */
  kellyFraction: number | null;
}

export const sizeOverKelly = ({ meanQty, kellyFraction }: Habit): number | null =>
  meanQty !== null && kellyFraction ? meanQty / kellyFraction : null;

/** Welford's running mean and variance. */
class Moments {
  count = 0;
  private runningMean = 0;
  private squares = 0;

  add(value: number): void {
    const gap = value - this.runningMean;
    this.count += 1;
    this.runningMean += gap / this.count;
    this.squares += gap * (value - this.runningMean);
  }
  get mean(): number | null {
    return this.count > 0 ? this.runningMean : null;
  }
  get variance(): number | null {
    return this.count > 0 ? this.squares / this.count : null;
  }
}

export class HabitAccumulator {
  private trades = 0;
  private wins = 0;
  private readonly qty = new Moments();
  private readonly winners = { hold: new Moments(), r: new Moments() };
  private readonly losers = { hold: new Moments(), r: new Moments() };

  add({ openedAt, closedAt, r, peakQty }: RoundTrip, won: boolean): void {
    const side = won ? this.winners : this.losers;
    this.trades += 1;
    if (won) this.wins += 1;
    if (openedAt !== null) side.hold.add(secondsBetween(openedAt, closedAt));
    if (r !== null) side.r.add(Math.abs(r));
    if (peakQty !== null) this.qty.add(Number(peakQty));
  }

  get dispositionRatio(): number | null {
    const [winners, losers] = [this.winners.hold.mean, this.losers.hold.mean];
    return winners !== null && losers ? winners / losers : null;
  }

  private get kellyFraction(): number | null {
    const [won, lost] = [this.winners.r, this.losers.r];
    const count = won.count + lost.count;
    if (count < MIN_TRADES_FOR_KELLY || !won.mean || !lost.mean) return null;
    const winRate = won.count / count;
    return Math.min(0.5, Math.max(0, (winRate / lost.mean - (1 - winRate) / won.mean) / 4));
  }

  habit(strategy: string | null, symbol: string): Habit {
    return {
      strategy,
      symbol,
      sampleSize: this.trades,
      winRate: this.wins / this.trades,
      winnerHoldSeconds: this.winners.hold.mean,
      loserHoldSeconds: this.losers.hold.mean,
      dispositionRatio: this.dispositionRatio,
      meanQty: this.qty.mean,
      qtyVariance: this.qty.variance,
      kellyFraction: this.kellyFraction,
    };
  }
}
