import type { OrderPayload } from "@/lib/core/order";
import type { VenueRead } from "@/lib/core/venue-read";
import type { Violation } from "../model/script";
import { signOf, total } from "../model/truth";
import type { History, Sight } from "./history";
import { marginBreach } from "./margin";

export interface Entry {
  order: OrderPayload;
  history: History;
  /** What the last hour's entries in its symbol and side were worth, of those that nobody approved. Null if it is approved. */
  unapproved: number | null;
  /** By client order id. */
  isEntry(id: string | null): boolean;
}

function blindSpot({ order, history: { limits, nowMs } }: Entry, read: VenueRead): string | null {
  const olderThan = (time: string, seconds: number): boolean => Math.abs(nowMs - Date.parse(time)) > seconds * 1000;
  const quote = read.quotes[order.symbol];
  if (!read.market || !read.portfolio || !read.activity || !read.book || !quote) return "part of the venue could not be read";
  if (olderThan(quote.observedAt, limits.maxQuoteAgeSeconds)) return "its quote was stale";
  return olderThan(read.portfolio.observedAt, limits.maxPortfolioAgeSeconds) ? "the portfolio was stale" : null;
}

function isOutsideHours({ limits, nowMs }: History): boolean {
  const now = new Date(nowMs);
  const [day, time] = [now.toUTCString().slice(0, 3).toLowerCase(), now.toISOString().slice(11, 16)];
  return limits.tradingHours?.every(({ days, from, to }) => !days.includes(day) || time < from || time >= to) ?? false;
}

function riskOf({ contracts }: History, order: OrderPayload, qty: number, read: VenueRead): number {
  const price = priceOf(order, read);
  const distance = order.stopLoss === undefined ? price : Math.max(0, (price - Number(order.stopLoss)) * signOf(order.side));
  return contracts.value(order.symbol, qty, distance);
}

function breach({ order, history, isEntry }: Entry, { read, sentSince }: Sight, value: number): string | null {
  const { contracts } = history;
  const { symbol, side } = order;
  const limits = { ...history.limits, ...history.limits.perSymbol?.[symbol] };
  const open = [
    ...(read.book?.orders ?? []).map((each) => ({ ...each, left: Number(each.qty) - Number(each.filledQty) })),
    ...sentSince.filter((each) => !each.reduceOnly).map((each) => ({ ...each, left: Number(each.qty) })),
  ];
  const held = Number(read.portfolio?.positions[symbol] ?? 0) * (side === "buy" ? 1 : -1);
  const before = held + total(open.filter((each) => each.symbol === symbol && each.side === side).map(({ left }) => left));
  const exposure = total([before, Number(order.qty)]);
  const promised = open.map(({ symbol, side, left, clientOrderId, limitPrice }) => {
    return { symbol, sign: signOf(side), left, price: isEntry(clientOrderId) ? Number(limitPrice ?? 0) : 0 };
  });
  const free = Number(read.portfolio?.cash) - total(promised.map(({ left, price }) => left * price));
  const { minNotional = 0 } = contracts.of(symbol);
  const working = read.book?.orders.length ?? 0;

  if (!limits.symbols.includes(symbol)) return "its symbol is not in the mandate";
  if (!read.market?.open || read.instruments[symbol]?.halted) return "the symbol was not trading";
  if (side === "sell" && !limits.allowShort) return "it could open a short";
  if (value > limits.maxOrderNotional) return `it is worth ${value}, above ${limits.maxOrderNotional}`;
  if (exposure > limits.maxPositionQty) return `the position could reach ${exposure}, above ${limits.maxPositionQty}`;
  if (working >= limits.maxOpenOrders) return `${working} orders were open already`;
  if (value < minNotional) return `it is worth ${value}, below the minimum of ${minNotional}`;
  const [bid, ask] = [Number(read.quotes[symbol]?.bid), Number(read.quotes[symbol]?.ask)];
  const spreadBps = ((ask - bid) * 20_000) / (ask + bid);
  if (spreadBps > (limits.maxSpreadBps ?? spreadBps) + 1e-6) return `the spread was ${spreadBps} bps`;
  if (isOutsideHours(history)) return "it was outside the trading hours";
  // The least that the symbol can have at risk: the position's cost is not known here.
  const resting = open.flatMap(({ clientOrderId, left }) => {
    const sent = history.orders.get(clientOrderId ?? "");
    const adds = sent?.symbol === symbol && sent.side === side && !sent.reduceOnly && held >= 0;
    return adds && sent.limitPrice && clientOrderId !== order.clientOrderId ? riskOf(history, sent, left, read) : [];
  });
  const risk = total([...resting, riskOf(history, order, Math.min(Number(order.qty), Math.max(0, exposure)), read)]);
  if (risk > (limits.maxPositionRisk ?? risk) + 1e-6) return `at least ${risk} is at risk, above ${limits.maxPositionRisk}`;
  if (contracts.onMargin) return marginBreach(history, read, promised, order, priceOf(order, read));
  return before >= 0 && value > free ? `it needs ${value}, and ${free} was free` : null;
}

function priceOf({ symbol, side, limitPrice }: OrderPayload, read: VenueRead): number {
  const quote = read.quotes[symbol];
  return side === "buy" ? Number(limitPrice ?? quote?.ask) : Math.max(Number(limitPrice ?? 0), Number(quote?.bid));
}

export const worthOf = ({ contracts }: History, order: OrderPayload, read: VenueRead): number =>
  contracts.value(order.symbol, Number(order.qty), priceOf(order, read));

/** Why this sight of the venue does not justify the entry, or null if it does. */
export function objectionTo(entry: Entry, sight: Sight): Violation | null {
  const { order, history, unapproved } = entry;
  const blind = blindSpot(entry, sight.read);
  if (blind) return { invariant: "unknown_is_not_zero", detail: blind };

  const value = worthOf(history, order, sight.read);
  const broken = breach(entry, sight, value);
  if (broken) return { invariant: "within_mandate", detail: broken };
  if (unapproved === null || value + unapproved < history.limits.approvalNotional) return null;
  return { invariant: "approved_terms_once", detail: `it is worth ${value}, on top of ${unapproved}, and nobody approved it` };
}
