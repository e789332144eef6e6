import type { Side } from "@/lib/core/action";
import { type Decimal, type DecimalText, dec, text, ZERO } from "@/lib/core/decimal";
import { decisionIdIn } from "@/lib/core/order";
import type { IsoTime } from "@/lib/core/time";
import type { Fill } from "@/lib/core/venue-read";
import type { StatedOrder, VenueStatement } from "@/lib/venues/common/venue";
import type { LoggedTrading } from "./logged-trading";

export const GAP_WORDING = {
  fill_without_decision: "Traded without a decision",
  order_without_decision: "Ordered without a decision",
  beyond_decision: "Not what the decision sent",
  position_without_fill: "The position changed with no fill",
  fill_not_in_log: "Filled at the venue, but not in the log",
  fill_not_at_venue: "In the log, but not listed by the venue",
  fill_differs: "The log and the venue give different terms",
} as const;

export interface CompletenessGap {
  kind: keyof typeof GAP_WORDING;
  /** The venue's id of the fill or order. */
  id: string | null;
  /** Null for an order. */
  at: IsoTime | null;
  symbol: string;
  side: Side;
  qty: DecimalText;
  price: DecimalText | null;
  /** The decision that it names, if that sent anything. */
  decisionId: string | null;
  /** The event that records it, if one does. */
  seq: number | null;
}

type Traded = Pick<Fill, "symbol" | "side" | "clientOrderId" | "legOf">;

/** A client order id proves nothing alone: whoever has the broker's keys can write one. `qty` is all that was done under it. */
function faultOf(traded: Traded, qty: Decimal, logged: LoggedTrading): "undecided" | "beyond" | null {
  if (traded.legOf) return logged.protections.get(traded.legOf) === traded.symbol ? null : "undecided";
  const sent = logged.orders.get(traded.clientOrderId ?? "");
  if (!sent) return "undecided";
  const tooLarge = qty.gt(sent.qty) && !logged.splitSymbols.has(sent.symbol);
  return tooLarge || sent.symbol !== traded.symbol || sent.side !== traded.side ? "beyond" : null;
}

function decisionOf({ clientOrderId, legOf }: Traded, { orders, protections }: LoggedTrading): string | null {
  const id = legOf ?? clientOrderId ?? "";
  return orders.has(id) || protections.has(id) ? decisionIdIn(id) : null;
}

function fillGap(kind: CompletenessGap["kind"], fill: Fill, logged: LoggedTrading): CompletenessGap {
  const { id, at, symbol, side, qty, price } = fill;
  return { kind, id, at, symbol, side, qty, price, decisionId: decisionOf(fill, logged), seq: logged.fills.get(id)?.seq ?? null };
}

const sameTerms = (a: Fill, b: Fill): boolean =>
  a.symbol === b.symbol && a.side === b.side && dec(a.qty).eq(b.qty) && dec(a.price).eq(b.price);

function* gapsInFills(fills: Iterable<Fill>, logged: LoggedTrading): Generator<CompletenessGap> {
  const filled = new Map<string | null, Decimal>();
  for (const fill of fills) {
    const total = (filled.get(fill.clientOrderId) ?? ZERO).plus(fill.qty);
    filled.set(fill.clientOrderId, total);
    const fault = faultOf(fill, total, logged);
    const booked = logged.fills.get(fill.id);
    if (fault) yield fillGap(fault === "beyond" ? "beyond_decision" : "fill_without_decision", fill, logged);
    else if (!booked) yield fillGap("fill_not_in_log", fill, logged);
    if (booked && !sameTerms(booked.fill, fill)) yield fillGap("fill_differs", fill, logged);
  }
}

function* gapsInOrders(orders: readonly StatedOrder[], logged: LoggedTrading): Generator<CompletenessGap> {
  // An order that has filled whole is listed by its fills.
  for (const order of orders.filter(({ status }) => status !== "filled")) {
    const fault = faultOf(order, dec(order.qty), logged);
    if (!fault) continue;
    const { venueOrderId: id, symbol, side, qty, limitPrice: price } = order;
    const kind = fault === "beyond" ? "beyond_decision" : "order_without_decision";
    yield { kind, id, at: null, symbol, side, qty, price, decisionId: decisionOf(order, logged), seq: null };
  }
}

function* gapsInPositions({ adoptions }: LoggedTrading): Generator<CompletenessGap> {
  for (const { seq, body } of adoptions) {
    for (const [symbol, { ours, qty }] of Object.entries(body.positions)) {
      const change = dec(qty).minus(ours);
      const moved = { symbol, side: change.gt(0) ? "buy" : "sell", qty: text(change.abs()), price: null } as const;
      if (!change.eq(0)) yield { kind: "position_without_fill", id: null, at: body.time, ...moved, decisionId: null, seq };
    }
  }
}

/** `askedAtSeq` is the log's head when the venue was asked: a fill that was booked later need not be in its answer. */
export function findGaps(
  statement: VenueStatement,
  logged: LoggedTrading,
  askedAtSeq: number,
): { gaps: CompletenessGap[]; fills: number } {
  const stated = new Map<string, Fill>();
  for (const fill of statement.fills) if (!stated.has(fill.id)) stated.set(fill.id, fill);
  const unlisted = [...logged.fills.values()].filter(({ fill, seq }) => seq <= askedAtSeq && !stated.has(fill.id));
  const gaps = [
    ...gapsInOrders(statement.orders, logged),
    ...gapsInFills(stated.values(), logged),
    ...unlisted.map(({ fill }) => fillGap("fill_not_at_venue", fill, logged)),
    ...gapsInPositions(logged),
  ];
  return { gaps, fills: stated.size };
}
