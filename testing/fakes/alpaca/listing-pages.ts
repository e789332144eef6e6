import { type Activity, type Broker, type FakeOrder, isCrypto, isOpen, legsOf, now, unprocessable, unslashed } from "./broker";
import { assetJson, orderJson } from "./wire";

function within(query: URLSearchParams, at: string): boolean {
  const [after, until] = [query.get("after"), query.get("until")];
  return (!after || Date.parse(at) > Date.parse(after)) && (!until || Date.parse(at) < Date.parse(until));
}

const directed = <Item>(query: URLSearchParams, items: Item[]): Item[] =>
  query.get("direction") === "asc" ? items : items.toReversed();

/** With `nested`, a leg is rolled up under its parent if that is in the list too, and otherwise stands alone. */
export function listOrders(broker: Broker, query: URLSearchParams): object[] {
  const status = query.get("status") ?? "open";
  const symbols = query.get("symbols")?.split(",").map(unslashed);
  const indexOf = (name: string): number => broker.orders.findIndex(({ id }) => id === query.get(name));
  const [first, end] = [indexOf("after_order_id") + 1, indexOf("before_order_id")];
  const wanted = (order: FakeOrder): boolean =>
    (status === "all" || isOpen(order) === (status === "open")) &&
    (symbols?.includes(unslashed(order.symbol)) ?? true) &&
    order.side === (query.get("side") ?? order.side) &&
    within(query, order.submitted_at);
  const nested = query.get("nested") === "true";
  const ids = new Set(broker.orders.filter(wanted).map(({ id }) => id));
  const listed = broker.orders
    .slice(first, end < 0 ? undefined : end)
    .filter(({ id, parent_id }) => ids.has(id) && !(nested && parent_id && ids.has(parent_id)));
  return directed(query, listed)
    .slice(0, Math.min(Number(query.get("limit") ?? 50), 500))
    .map((order) => orderJson(broker, order, nested ? legsOf(broker, order) : []));
}

export function listActivities(broker: Broker, query: URLSearchParams, type?: string): Activity[] {
  const types = (type ?? query.get("activity_types"))?.split(",");
  const size = Number(query.get("page_size") ?? 100);
  if (size > 100) throw unprocessable("page_size must be at most 100");
  const [token, category] = [query.get("page_token"), query.get("category")];
  if (types && category) throw unprocessable("category cannot be used with activity_types");
  const pastToken = (id: string): boolean => !token || (query.get("direction") === "asc" ? id > token : id < token);
  const wanted = ({ id, activity_type, transaction_time, created_at, date }: Activity): boolean =>
    (types?.includes(activity_type) ?? true) &&
    (!category || (category === "trade_activity") === (activity_type === "FILL")) &&
    within(query, transaction_time || created_at || date || "") &&
    pastToken(id);
  return directed(query, broker.activities.filter(wanted)).slice(0, size);
}

export function listAssets(broker: Broker, query: URLSearchParams): object[] {
  const crypto = query.get("asset_class") === "crypto";
  return [...broker.listings.values()].filter(({ symbol }) => isCrypto(symbol) === crypto).map(assetJson);
}

export function listSplits(broker: Broker, query: URLSearchParams): object {
  const today = now(broker).slice(0, 10);
  const symbols = query.get("symbols")?.split(",");
  const splits = broker.splits.filter(
    ({ symbol, process_date: day }) =>
      (symbols?.includes(symbol) ?? true) && day >= (query.get("start") ?? today) && day <= (query.get("end") ?? today),
  );
  const kinds = Object.entries({
    forward_splits: splits.filter((split) => split.new_rate > split.old_rate),
    reverse_splits: splits.filter((split) => split.new_rate < split.old_rate),
  });
  return { corporate_actions: Object.fromEntries(kinds.filter(([, listed]) => listed.length > 0)), next_page_token: null };
}
