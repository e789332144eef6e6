import type { TimeInForce } from "@/lib/core/action";
import { dec } from "@/lib/core/decimal";
import type { OrderPayload } from "@/lib/core/order";
import { isCrypto } from "./wire";

const hasLegs = ({ stopLoss, takeProfit }: OrderPayload): boolean => stopLoss !== undefined || takeProfit !== undefined;
const isFractional = ({ qty }: OrderPayload): boolean => !dec(qty).mod(1).eq(0);

/** Why Alpaca cannot take the order as it was judged, or null. Nothing is dropped from an order to make it fit. */
export function objectionTo(order: OrderPayload): string | null {
  const { timeInForce } = order;
  const immediate = timeInForce === "ioc" || timeInForce === "fok";
  if (isCrypto(order.symbol)) {
    if (hasLegs(order)) return "Alpaca takes no stop or take-profit on a crypto order.";
    return timeInForce === "fok" ? "Alpaca takes no fok order in crypto." : null;
  }
  if (isFractional(order)) {
    if (hasLegs(order)) return "Alpaca takes a stop or take-profit only on whole shares. Give a whole qty.";
    if (immediate || (timeInForce === "gtc" && order.limitPrice)) return "Alpaca takes fractions of a share only in a day order.";
  }
  return hasLegs(order) && immediate ? `Alpaca takes no stop or take-profit on an ${timeInForce} order.` : null;
}

function timeInForceOf(order: OrderPayload): TimeInForce {
  if (isCrypto(order.symbol)) return order.timeInForce === "ioc" ? "ioc" : "gtc";
  // Legs take their entry's time in force, and a stop must outlive the day. The gate ends a `day` entry itself.
  if (hasLegs(order)) return "gtc";
  if (isFractional(order)) return "day";
  return order.timeInForce ?? (order.limitPrice ? "gtc" : "day");
}

function orderClassOf({ stopLoss, takeProfit }: OrderPayload): string | undefined {
  if (stopLoss && takeProfit) return "bracket";
  return stopLoss || takeProfit ? "oto" : undefined;
}

/** The body of `POST /v2/orders`. */
export function ticketOf(order: OrderPayload): object {
  const { clientOrderId, symbol, side, qty, limitPrice, stopLoss, takeProfit } = order;
  return {
    client_order_id: clientOrderId,
    symbol,
    side,
    qty,
    type: limitPrice ? "limit" : "market",
    limit_price: limitPrice,
    time_in_force: timeInForceOf(order),
    order_class: orderClassOf(order),
    stop_loss: stopLoss && { stop_price: stopLoss },
    take_profit: takeProfit && { limit_price: takeProfit },
  };
}
