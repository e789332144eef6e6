import { type Decimal, type DecimalText, dec, sum } from "../decimal";
import type { IsoTime } from "../time";

/** A change of the venue's cash that no fill, charge or transfer has explained. It is kept so that one still can. */
export interface UnexplainedCash {
  /** The account's version when it was found, so a later one has a higher id. */
  id: number;
  at: IsoTime;
  /** When the venue showed it, if its clock was ahead of ours. That clock dates whatever will explain it. */
  viewAt?: IsoTime;
  /** The clock has gone back since, so `at` does not tell how old it is. */
  redated?: true;
  /** Signed: what is still unexplained. */
  amount: DecimalText;
  /** A rise is taken as a transfer, and a fall as a loss until an operator says otherwise. */
  takenAs: "transfer" | "loss";
  /** Of the trading day that it counts in. */
  dayEndsAt: IsoTime;
  /** The highest equity read since; null before the first reading. Booking it again never takes the peak below this. */
  highSince: DecimalText | null;
  /** Set once a break names it. */
  reported?: true;
}

/** A reading passed a loss limit, unless `amount` of the unexplained falls with ids above `after`, up to `upTo`, was no loss. */
export interface Overrun {
  after: number;
  upTo: number;
  amount: DecimalText;
}

export type LatchCode = "daily_loss" | "drawdown";

/** Less than one unit of currency is rounding, and never a break. */
export const isNotable = (amount: Decimal | DecimalText): boolean => dec(amount).abs().gte(1);

export const fallsAmong = (changes: readonly UnexplainedCash[] = []): UnexplainedCash[] =>
  changes.filter(({ takenAs }) => takenAs === "loss");

export const totalOf = (items: readonly { amount: DecimalText }[]): Decimal => sum(items.map(({ amount }) => amount));
