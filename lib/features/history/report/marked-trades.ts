import { type Decimal, type DecimalText, dec, median, text, ZERO } from "@/lib/core/decimal";
import { groupBy } from "@/lib/core/records";
import { type IsoTime, msOf } from "@/lib/core/time";
import type { RoundTrip } from "@/lib/core/trade";
import { SIZED_UP_MULTIPLE, STREAK_LOSSES } from "./thresholds";

/** As much of a trade as the report reads. */
export type TradeFacts = Pick<RoundTrip, "id" | "symbol" | "openedAt" | "closedAt" | "size" | "currency" | "net" | "r">;

export interface MarkedTrade extends TradeFacts {
  outcome: "win" | "loss" | "even";
  afterStreak: boolean;
  sizedUp: boolean;
}

/** The trades of one currency, in order of closing. */
export interface MarkedTrades {
  currency: string;
  medianSize: DecimalText | null;
  trades: MarkedTrade[];
}

export const entryHourOf = ({ openedAt }: TradeFacts): number | null => (openedAt ? new Date(openedAt).getUTCHours() : null);
export const holdMsOf = ({ openedAt, closedAt }: Pick<TradeFacts, "openedAt" | "closedAt">): number | null =>
  openedAt ? msOf(closedAt) - msOf(openedAt) : null;

function outcomeOf(net: DecimalText): MarkedTrade["outcome"] {
  const sign = dec(net).cmp(0);
  if (sign === 0) return "even";
  return sign > 0 ? "win" : "loss";
}

/** How many of the first `end` trades had closed by `time`. */
function closedBy(trades: readonly TradeFacts[], end: number, time: IsoTime): number {
  let [low, high] = [0, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((trades[middle]?.closedAt ?? "") <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Floats do the sorting, which is several times faster. The decimals settle ties and give the value. */
function medianSize(trades: readonly TradeFacts[]): Decimal | null {
  const sorted = trades
    .flatMap(({ size }) => (size === null ? [] : [{ size, near: Number(size) }]))
    .sort((a, b) => a.near - b.near || (a.size === b.size ? 0 : dec(a.size).cmp(b.size)));
  return median(sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1).map(({ size }) => dec(size)));
}

function markSizes(currency: string, trades: MarkedTrade[]): MarkedTrades {
  const usual = medianSize(trades);
  const threshold = usual?.times(SIZED_UP_MULTIPLE);
  if (threshold?.gt(0)) for (const trade of trades) trade.sizedUp = trade.size !== null && threshold.lte(trade.size);
  return { currency, medianSize: usual && text(usual), trades };
}

/** A loss in any currency counts towards a streak, but sizes compare only within one. The busiest currency is first. */
export function markTrades(facts: readonly TradeFacts[]): MarkedTrades[] {
  const trades = facts
    .map(({ id, symbol, openedAt, closedAt, size, currency, net, r }): MarkedTrade => {
      const outcome = outcomeOf(net);
      return { id, symbol, openedAt, closedAt, size, currency, net, r, outcome, afterStreak: false, sizedUp: false };
    })
    .sort((a, b) => Number(a.closedAt > b.closedAt) - Number(a.closedAt < b.closedAt));
  for (const [index, trade] of trades.entries()) {
    // The search stops at its own place, or a trade opened and closed in one instant would precede itself.
    const before = trade.openedAt ? closedBy(trades, index, trade.openedAt) : 0;
    trade.afterStreak =
      before >= STREAK_LOSSES && trades.slice(before - STREAK_LOSSES, before).every(({ outcome }) => outcome === "loss");
  }
  return [...groupBy(trades, ({ currency }) => currency)]
    .map(([currency, group]) => markSizes(currency, group))
    .sort((a, b) => b.trades.length - a.trades.length || a.currency.localeCompare(b.currency));
}

/** So many trades of one currency, and what they made together. */
export interface TradeTotals {
  trades: number;
  net: DecimalText;
}

export function tradeTotalsOf(trades: readonly TradeFacts[]): TradeTotals {
  return { trades: trades.length, net: text(trades.reduce((total, { net }) => total.plus(net), ZERO)) };
}
