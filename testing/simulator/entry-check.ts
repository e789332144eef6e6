import type { OrderPayload } from "@/lib/core/order";
import type { VenueRead } from "@/lib/core/venue-read";
import type { Limits, Violation } from "./script";

/** One read that the venue gave, and the orders sent since, which it cannot include. */
export interface Sight {
  read: VenueRead;
  sentSince: OrderPayload[];
}

export interface Entry {
  order: OrderPayload;
  limits: Limits;
  nowMs: number;
  approved: boolean;
  /** By client order id. */
  isEntry(id: string | null): boolean;
}

const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

function blindSpot({ order, limits, nowMs }: Entry, read: VenueRead): string | null {
  const olderThan = (time: string, seconds: number): boolean => Math.abs(nowMs - Date.parse(time)) > seconds * 1000;
  const quote = read.quotes[order.symbol];
  if (!read.market || !read.portfolio || !read.activity || !read.book || !quote) return "part of the venue could not be read";
  if (olderThan(quote.observedAt, limits.maxQuoteAgeSeconds)) return "its quote was stale";
  return olderThan(read.portfolio.observedAt, limits.maxPortfolioAgeSeconds) ? "the portfolio was stale" : null;
}

function breach({ order, limits, isEntry }: Entry, { read, sentSince }: Sight, value: number): string | null {
  const { symbol, side } = order;
  const open = [
    ...(read.book?.orders ?? []).map((each) => ({ ...each, left: Number(each.qty) - Number(each.filledQty) })),
    ...sentSince.filter((each) => !each.reduceOnly).map((each) => ({ ...each, left: Number(each.qty) })),
  ];
  const held = Number(read.portfolio?.positions[symbol] ?? 0) * (side === "buy" ? 1 : -1);
  const before = held + total(open.filter((each) => each.symbol === symbol && each.side === side).map(({ left }) => left));
  const exposure = before + Number(order.qty);
  const promised = open.filter((each) => isEntry(each.clientOrderId)).map((each) => each.left * Number(each.limitPrice ?? 0));
  const free = Number(read.portfolio?.cash) - total(promised);
  const working = read.book?.orders.length ?? 0;

  if (!limits.symbols.includes(symbol)) return "its symbol is not in the mandate";
  if (!read.market?.open || read.instruments[symbol]?.halted) return "the symbol was not trading";
  if (side === "sell" && !limits.allowShort) return "it could open a short";
  if (value > limits.maxOrderNotional) return `it is worth ${value}, above ${limits.maxOrderNotional}`;
  if (exposure > limits.maxPositionQty) return `the position could reach ${exposure}, above ${limits.maxPositionQty}`;
  if (working >= limits.maxOpenOrders) return `${working} orders were open already`;
  return before >= 0 && value > free ? `it needs ${value}, and ${free} was free` : null;
}

/** Why this sight of the venue does not justify the entry, or null if it does. */
export function objectionTo(entry: Entry, sight: Sight): Violation | null {
  const { order, limits } = entry;
  const blind = blindSpot(entry, sight.read);
  if (blind) return { invariant: "unknown_is_not_zero", detail: blind };

  const quote = sight.read.quotes[order.symbol];
  const price =
    order.side === "buy" ? Number(order.limitPrice ?? quote?.ask) : Math.max(Number(order.limitPrice ?? 0), Number(quote?.bid));
  const value = price * Number(order.qty);
  const broken = breach(entry, sight, value);
  if (broken) return { invariant: "within_mandate", detail: broken };
  if (entry.approved || value < limits.approvalNotional) return null;
  return { invariant: "approved_terms_once", detail: `it is worth ${value}, and nobody approved it` };
}
