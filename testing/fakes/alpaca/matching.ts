import { type Decimal, dec, text, ZERO } from "@/lib/core/decimal";
import { plusDays } from "@/lib/core/time";
import {
  type Broker,
  type FakeOrder,
  groupOf,
  isActive,
  isCrypto,
  isOpen,
  legsOf,
  listingOf,
  now,
  priceFor,
  record,
  unfilledQty,
} from "./broker";
import { chargeFill } from "./fees";

export const openGroup = (broker: Broker, order: FakeOrder): FakeOrder[] =>
  broker.orders.filter((each) => groupOf(each) === groupOf(order) && isOpen(each));

/** Ending one order of a linked group ends them all. */
export function endGroup(broker: Broker, order: FakeOrder, status: "canceled" | "expired"): void {
  for (const each of openGroup(broker, order))
    Object.assign(each, { status, updated_at: now(broker), [`${status}_at`]: now(broker) });
}

const GTC_DAYS = 90;

/** The aged order policy of docs/orders-at-alpaca. */
export function cancelAgedOrders(broker: Broker): void {
  const oldest = plusDays(now(broker), -GTC_DAYS);
  for (const order of broker.orders) if (isOpen(order) && order.submitted_at <= oldest) endGroup(broker, order, "canceled");
}

export function moveHolding(broker: Broker, symbol: string, change: Decimal, price: Decimal): void {
  const before = broker.holdings.get(symbol) ?? { qty: ZERO, averagePrice: price };
  const qty = before.qty.plus(change);
  if (qty.eq(0)) {
    broker.holdings.delete(symbol);
    return;
  }
  let { averagePrice } = before;
  if (before.qty.times(qty).lte(0)) averagePrice = price;
  else if (qty.abs().gt(before.qty.abs()))
    averagePrice = before.qty.times(averagePrice).plus(change.times(price)).div(qty).round(9);
  broker.holdings.set(symbol, { qty, averagePrice });
}

function moveLinkedOrders(broker: Broker, order: FakeOrder, left: Decimal): void {
  const isEntry = order.parent_id === null && order.order_class !== "oco";
  if (isEntry) {
    // The stop of a bracket goes on showing `held` while it protects the position.
    const first = legsOf(broker, order).find(
      ({ type, status }) => status === "held" && (type === "limit" || order.order_class === "oto"),
    );
    if (first && left.eq(0)) first.status = "new";
  } else if (left.eq(0)) endGroup(broker, order, "canceled");
  else for (const other of openGroup(broker, order)) other.qty = text(left.plus(other.filled_qty));
}

export function fillOrder(broker: Broker, order: FakeOrder, qty: Decimal, price: Decimal): void {
  const left = qty.gte(unfilledQty(broker, order)) ? ZERO : unfilledQty(broker, order).minus(qty);
  const filled = qty.plus(order.filled_qty);
  const value = qty.times(price).plus(dec(order.filled_qty).times(order.filled_avg_price ?? 0));
  const change = order.side === "buy" ? qty : qty.neg();
  moveHolding(broker, order.symbol, change, price);
  broker.cash = broker.cash.minus(change.times(price));
  Object.assign(order, { filled_qty: text(filled), filled_avg_price: text(value.div(filled).round(9)), updated_at: now(broker) });
  if (left.eq(0)) Object.assign(order, { status: "filled", filled_at: now(broker) });
  else if (isOpen(order) && order.status !== "pending_cancel") order.status = "partially_filled";
  record(broker, "FILL", {
    transaction_time: now(broker),
    type: left.eq(0) ? "fill" : "partial_fill",
    symbol: order.symbol,
    side: order.side === "sell" && broker.holdings.get(order.symbol)?.qty.lt(0) ? "sell_short" : order.side,
    qty: text(qty),
    price: text(price),
    cum_qty: text(filled),
    leaves_qty: text(left),
    order_id: order.id,
    order_status: order.status,
  });
  const coinsPaid = chargeFill(broker, order, qty, price);
  if (coinsPaid.gt(0)) moveHolding(broker, order.symbol, coinsPaid.neg(), price);
  moveLinkedOrders(broker, order, left);
}

/** Alpaca converts a buy stop into a stop-limit (docs/orders-at-alpaca). */
const buyStopLimit = ({ side, stop_price: stop }: FakeOrder): string | null =>
  side === "buy" && stop !== null ? text(dec(stop).times(dec(stop).lt(50) ? "1.04" : "1.025")) : null;

function reachedPrice(broker: Broker, order: FakeOrder): Decimal | null {
  const listing = listingOf(broker, order.symbol);
  const price = priceFor(listing, order.side);
  if (!listing.tradable || price.lte(0) || !(broker.marketOpen || isCrypto(order.symbol))) return null;
  const worseThan = (level: string): number => price.cmp(level) * (order.side === "buy" ? 1 : -1);
  if (order.stop_price !== null && worseThan(order.stop_price) < 0) return null;
  const limit = order.limit_price ?? buyStopLimit(order);
  return limit !== null && worseThan(limit) > 0 ? null : price;
}

function halfOf(qty: Decimal, fractionable: boolean): Decimal {
  if (qty.gte(2)) return qty.div(2).round(0);
  return fractionable ? qty.div(2).round(9) : qty;
}

export function matchOrder(broker: Broker, order: FakeOrder): void {
  if (broker.fills === "manual" || !isActive(broker, order) || order.status === "pending_cancel") return;
  const price = reachedPrice(broker, order);
  if (!price) return;
  const left = unfilledQty(broker, order);
  if (broker.fills === "auto") fillOrder(broker, order, left, price);
  else if (order.filled_qty === "0") fillOrder(broker, order, halfOf(left, listingOf(broker, order.symbol).fractionable), price);
}

export function matchAll(broker: Broker): void {
  for (const order of broker.orders) matchOrder(broker, order);
}
