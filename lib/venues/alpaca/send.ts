import { z } from "zod";
import type { TimeInForce } from "@/lib/core/action";
import { dec } from "@/lib/core/decimal";
import { messageOf } from "@/lib/core/errors";
import type { OrderPayload } from "@/lib/core/order";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { OrderRef } from "../common/venue";
import { type Api, statusOf } from "./http";
import type { Lineage } from "./lineage";
import { fetchOrder, findOrder, orderPath, venueOrderOf } from "./orders";
import { type AlpacaOrder, isCrypto, orderSchema } from "./wire";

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
function ticketOf(order: OrderPayload): object {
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

export const refused = (reason: string): VenueAnswer => ({ outcome: "refused", reason });
export const unknown = (reason: string): VenueAnswer => ({ outcome: "unknown", reason });

/** Only a 4xx means that Alpaca did not act, and a 422 may mean that it did so earlier. Anything else throws. */
export async function placeOrder(api: Api, lineage: Lineage, payload: OrderPayload): Promise<VenueAnswer> {
  try {
    const order = await api.write("POST", "/v2/orders", orderSchema, ticketOf(payload));
    lineage.learn([order]);
    return { outcome: "accepted", order: venueOrderOf(order) };
  } catch (error) {
    const status = statusOf(error) ?? 500;
    if (status < 400 || status >= 500 || status === 408) throw error;
    // A duplicate id has no code of its own, so only a lookup tells it from a bad order.
    if (status === 422 && (await findOrder(api, payload.clientOrderId)))
      return unknown("Alpaca already has an order with this id.");
    return refused(messageOf(error));
  }
}

/** Neither a 204 nor a 422 says how the order ended, so this gives the order as it stands afterwards. */
export async function requestCancel(api: Api, orderId: string): Promise<AlpacaOrder> {
  await api.write("DELETE", orderPath(orderId), z.unknown()).catch((error: unknown) => {
    if (statusOf(error) !== 422) throw error;
  });
  return fetchOrder(api, orderId);
}

export async function cancelOrder(api: Api, ref: OrderRef): Promise<VenueAnswer> {
  const orderId = ref.venueOrderId ?? (await findOrder(api, ref.clientOrderId))?.id;
  if (!orderId) return refused("Alpaca has no such order.");
  return { outcome: "accepted", order: venueOrderOf(await requestCancel(api, orderId)) };
}
