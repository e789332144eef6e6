import { dec, text } from "@/lib/core/decimal";
import { ApiError, type Broker, type FakeOrder, type Holding, isCrypto, isOpen, type Listing, legsOf, listingOf } from "./broker";
import { listActivities, listAssets, listOrders, listSplits } from "./listing-pages";
import { cancelOrder, placeOrder, replaceOrder } from "./trading";
import {
  accountJson,
  assetJson,
  barJson,
  clockJson,
  orderJson,
  positionJson,
  quoteJson,
  shownBooks,
  snapshotJson,
  tradeJson,
} from "./wire";

export interface Call {
  broker: Broker;
  /** The variable part of the path. */
  id: string;
  query: URLSearchParams;
  body: unknown;
}

interface Route {
  /** Matches "METHOD /path". */
  at: RegExp;
  status?: number;
  answer(call: Call): unknown;
}

function orderWhere(broker: Broker, field: "id" | "client_order_id", value: string | null): FakeOrder {
  const order = broker.orders.find((each) => each[field] === value);
  if (!order) throw new ApiError(404, "order not found");
  return order;
}

function position({ broker, id }: Call): [string, Holding] {
  const { symbol } = listingOf(broker, id);
  const holding = shownBooks(broker).holdings.get(symbol);
  if (!holding) throw new ApiError(404, "position does not exist");
  return [symbol, holding];
}

function place(broker: Broker, body: unknown): object {
  const { order, legs } = placeOrder(broker, body);
  return orderJson(broker, order, legs);
}

function closePosition(call: Call): object {
  const [symbol, { qty }] = position(call);
  const share = dec(call.query.get("percentage") ?? 100).div(100);
  const size = call.query.get("qty") ?? text(qty.abs().times(share).round(9));
  const side = qty.gt(0) ? "sell" : "buy";
  return place(call.broker, { symbol, side, qty: size, type: "market", time_in_force: isCrypto(symbol) ? "gtc" : "day" });
}

function cancelAll({ broker }: Call): object[] {
  return broker.orders.filter(isOpen).map((order) => {
    if (isOpen(order) && order.status !== "pending_cancel") cancelOrder(broker, order);
    return { id: order.id, status: 200 };
  });
}

/** A symbol that is not listed is left out of the answer, and is no error. */
function bySymbol({ broker, query }: Call, crypto: boolean, show: (broker: Broker, listing: Listing) => object): object {
  const symbols = query.get("symbols")?.split(",") ?? [""];
  const invalid = symbols.find((symbol) => symbol === "" || isCrypto(symbol) !== crypto);
  if (invalid !== undefined) throw new ApiError(400, `invalid symbol: ${invalid}`);
  const listings = symbols.flatMap((symbol) => broker.listings.get(symbol) ?? []);
  return Object.fromEntries(listings.map((listing) => [listing.symbol, show(broker, listing)]));
}

const latestRoutes = Object.entries({ quotes: quoteJson, trades: tradeJson, bars: barJson }).flatMap(([kind, show]): Route[] => [
  { at: new RegExp(`^GET /v2/stocks/${kind}/latest$`), answer: (call) => ({ [kind]: bySymbol(call, false, show) }) },
  { at: new RegExp(`^GET /v1beta3/crypto/us/latest/${kind}$`), answer: (call) => ({ [kind]: bySymbol(call, true, show) }) },
]);

export const ROUTES: Route[] = [
  { at: /^GET \/v2\/account$/, answer: ({ broker }) => accountJson(broker) },
  { at: /^GET \/v2\/account\/activities$/, answer: ({ broker, query }) => listActivities(broker, query) },
  { at: /^GET \/v2\/account\/activities\/(.+)$/, answer: ({ broker, query, id }) => listActivities(broker, query, id) },
  { at: /^GET \/v2\/clock$/, answer: ({ broker }) => clockJson(broker) },
  { at: /^GET \/v2\/assets$/, answer: ({ broker, query }) => listAssets(broker, query) },
  { at: /^GET \/v2\/assets\/(.+)$/, answer: ({ broker, id }) => assetJson(listingOf(broker, id)) },
  {
    at: /^GET \/v2\/positions$/,
    answer: ({ broker }) => [...shownBooks(broker).holdings].map((each) => positionJson(broker, ...each)),
  },
  { at: /^GET \/v2\/positions\/(.+)$/, answer: (call) => positionJson(call.broker, ...position(call)) },
  { at: /^DELETE \/v2\/positions\/(.+)$/, answer: closePosition },
  { at: /^POST \/v2\/orders$/, answer: ({ broker, body }) => place(broker, body) },
  { at: /^GET \/v2\/orders$/, answer: ({ broker, query }) => listOrders(broker, query) },
  { at: /^DELETE \/v2\/orders$/, status: 207, answer: cancelAll },
  {
    at: /^GET \/v2\/orders:by_client_order_id$/,
    answer({ broker, query }) {
      const order = orderWhere(broker, "client_order_id", query.get("client_order_id"));
      return orderJson(broker, order, legsOf(broker, order));
    },
  },
  {
    at: /^GET \/v2\/orders\/(.+)$/,
    answer({ broker, id, query }) {
      const order = orderWhere(broker, "id", id);
      return orderJson(broker, order, query.get("nested") === "true" ? legsOf(broker, order) : []);
    },
  },
  {
    at: /^DELETE \/v2\/orders\/(.+)$/,
    status: 204,
    answer: ({ broker, id }) => cancelOrder(broker, orderWhere(broker, "id", id)),
  },
  {
    at: /^PATCH \/v2\/orders\/(.+)$/,
    answer: ({ broker, id, body }) => orderJson(broker, replaceOrder(broker, orderWhere(broker, "id", id), body)),
  },
  ...latestRoutes,
  { at: /^GET \/v1\/corporate-actions$/, answer: ({ broker, query }) => listSplits(broker, query) },
  // Not Alpaca's: the fake MCP server's unmodelled tools end here, so that a test sees which were called.
  { at: /^POST \/v1\/fake\/echo$/, answer: ({ body }) => body },
  { at: /^GET \/v2\/stocks\/snapshots$/, answer: (call) => bySymbol(call, false, snapshotJson) },
  { at: /^GET \/v1beta3\/crypto\/us\/snapshots$/, answer: (call) => ({ snapshots: bySymbol(call, true, snapshotJson) }) },
];
