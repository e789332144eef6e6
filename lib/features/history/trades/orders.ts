import type { Side } from "@/lib/core/action";
import { type DecimalText, dec, sum, text } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";

/** An order, as far as its fills show it. */
export interface HistoryOrder {
  id: string;
  symbol: string;
  side: Side;
  qty: DecimalText;
  /** Weighted by volume. */
  price: DecimalText;
  fills: HistoryFill[];
}

/** A mean rarely ends. It is rounded down, so that an order worth exactly a limit is not pushed over it. */
const MEAN_PRICE_DIGITS = 12;

/** By order id, in the order of their first fills. */
export function historyOrdersOf(fills: readonly HistoryFill[]): Map<string, HistoryOrder> {
  const orders = new Map<string, HistoryOrder>();
  for (const fill of fills) {
    const { orderId: id, symbol, side, qty, price } = fill;
    const order = orders.get(id) ?? { id, symbol, side, qty, price, fills: [] };
    order.fills.push(fill);
    orders.set(id, order);
  }
  for (const order of orders.values()) {
    order.qty = text(sum(order.fills.map(({ qty }) => qty)));
    if (order.fills.every(({ price }) => price === order.price)) continue;
    const value = sum(order.fills.map(({ qty, price }) => dec(qty).times(price)));
    order.price = text(value.div(order.qty).prec(MEAN_PRICE_DIGITS));
  }
  return orders;
}
