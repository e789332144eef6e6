import type { Reader } from "@/db/database";
import { sha256 } from "@/lib/core/hash";
import type { RoundTrip } from "@/lib/core/trade";
import { Totals } from "./round-trips";
import { eachTrade } from "./trade-store";

/** A hash of every figure that fills determine. It is a number, because an account may hold half a million trades. */
function digestOf(trade: RoundTrip): number {
  const { direction, openedAt, closedAt, peakQty, entryPrice, exitPrice, size, currency, net, r, otherFees = {} } = trade;
  const figures = [direction, openedAt, closedAt, peakQty, entryPrice, exitPrice, size, currency, net, r];
  return Number.parseInt(sha256(JSON.stringify([figures, Object.entries(otherFees).sort()])).slice(0, 13), 16);
}

/** Compares the trades that an account's fills now give with those that it has stored, and totals the outcome. */
export class TradeChanges {
  count = 0;
  added = 0;
  readonly net = new Totals();
  /** Made by the gate or reported whole: no import changes them. */
  private readonly settled = new Set<string>();
  private readonly unconfirmed = new Map<string, number>();

  static async from(db: Reader, account: string): Promise<TradeChanges> {
    const changes = new TradeChanges();
    for await (const trade of eachTrade(db, { account })) {
      if (trade.origin === "file" || trade.origin === "sync") changes.unconfirmed.set(trade.id, digestOf(trade));
      else {
        changes.settled.add(trade.id);
        changes.total(trade);
      }
    }
    return changes;
  }

  has(id: string): boolean {
    return this.settled.has(id) || this.unconfirmed.has(id);
  }

  /** Counts a trade. True if it must be stored: it is new, or its figures have changed. */
  confirm(trade: RoundTrip): boolean {
    if (this.settled.has(trade.id)) return false;
    this.total(trade);
    const stored = this.unconfirmed.get(trade.id);
    this.unconfirmed.delete(trade.id);
    if (stored === undefined) this.added += 1;
    return stored === undefined || stored !== digestOf(trade);
  }

  /** The same for a trade that a journal reports whole. */
  confirmReported(trade: RoundTrip): boolean {
    const isNew = this.confirm(trade);
    this.settled.add(trade.id);
    return isNew;
  }

  /** Once every trade is confirmed: the stored ones that the fills no longer give. */
  withdrawn(): string[] {
    return [...this.unconfirmed.keys()];
  }

  private total({ currency, net }: RoundTrip): void {
    this.count += 1;
    this.net.add(currency, net);
  }
}
