import type { Side } from "@/lib/core/action";
import { dec } from "@/lib/core/decimal";
import type { VenueOrder } from "@/lib/core/venue-read";
import { type Api, nullIfMissing, type Query } from "./http";
import { type AlpacaOrder, orderSchema, ordersSchema, symbolOf } from "./wire";

const PAGE_SIZE = 500;
const MAX_PAGES = 10;

const WORKING = [
  "new",
  "accepted",
  "pending_new",
  "accepted_for_bidding",
  "held",
  "partially_filled",
  "pending_cancel",
  "pending_replace",
  "stopped",
  "suspended",
  // Both can trade again on the next day.
  "done_for_day",
  "calculated",
];

const STATUSES = new Map<string, VenueOrder["status"]>([
  ...WORKING.map((status) => [status, "working"] as const),
  ["filled", "filled"],
  ["canceled", "cancelled"],
  // Its successor is another order, with an id of its own.
  ["replaced", "cancelled"],
  ["expired", "expired"],
  ["rejected", "refused"],
]);

function orderStatusOf({ status, qty, filled_qty }: AlpacaOrder): VenueOrder["status"] {
  const known = STATUSES.get(status) ?? "unknown";
  return known === "working" && qty && dec(filled_qty).gte(qty) ? "filled" : known;
}

/** A status that we do not know may still fill. */
export const mayFill = (order: AlpacaOrder): boolean => ["working", "unknown"].includes(orderStatusOf(order));

export const sideOf = ({ side }: { side?: string | null }): Side => (side?.startsWith("sell") ? "sell" : "buy");

export function venueOrderOf(order: AlpacaOrder): VenueOrder {
  return {
    venueOrderId: order.id,
    clientOrderId: order.client_order_id ?? null,
    symbol: symbolOf(order),
    side: sideOf(order),
    qty: order.qty ?? order.filled_qty,
    filledQty: order.filled_qty,
    limitPrice: order.limit_price ?? null,
    status: orderStatusOf(order),
  };
}

export const orderPath = (id: string): string => `/v2/orders/${encodeURIComponent(id)}`;

export const fetchOrder = (api: Api, id: string): Promise<AlpacaOrder> => api.get(orderPath(id), orderSchema);

/** Null only when Alpaca says that there is none. */
export const findOrder = (api: Api, clientOrderId: string): Promise<AlpacaOrder | null> =>
  api.get("/v2/orders:by_client_order_id", orderSchema, { client_order_id: clientOrderId }).catch(nullIfMissing);

/** The newest orders, each with its legs. */
export const fetchOrderPage = (api: Api, query: Query): Promise<AlpacaOrder[]> =>
  api.get("/v2/orders", ordersSchema, { nested: "true", limit: String(PAGE_SIZE), direction: "desc", ...query });

export async function fetchOpenOrders(api: Api): Promise<AlpacaOrder[]> {
  const orders: AlpacaOrder[] = [];
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await fetchOrderPage(api, { status: "open", before_order_id: orders.at(-1)?.id });
    orders.push(...page);
    // Legs may count toward the limit before they are rolled up.
    if (page.flatMap((order) => [order, ...(order.legs ?? [])]).length < PAGE_SIZE) return orders;
  }
  throw new Error(`The Alpaca account has more than ${MAX_PAGES} pages of open orders.`);
}
