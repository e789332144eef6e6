import { z } from "zod";
import { messageOf } from "@/lib/core/errors";
import type { OrderPayload } from "@/lib/core/order";
import type { VenueAnswer } from "@/lib/core/venue-read";
import type { OrderRef } from "../common/venue";
import { type Api, statusOf } from "./http";
import type { Lineage } from "./lineage";
import { fetchOrder, findOrder, orderPath, venueOrderOf } from "./orders";
import { ticketOf } from "./ticket";
import { type AlpacaOrder, orderSchema } from "./wire";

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
