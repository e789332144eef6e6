import type { Side } from "@/lib/core/action";
import { type Decimal, type DecimalText, dec } from "@/lib/core/decimal";
import { messageOf } from "@/lib/core/errors";
import type { VenueAnswer } from "@/lib/core/venue-read";
import { exitSideOf } from "@/lib/core/world/orders";
import { fetchPositions } from "./account";
import { type AlpacaLeg, fetchFamilies, membersOf, sortOpenOrders } from "./book";
import { type Api, statusOf } from "./http";
import { type Lineage, stopOrderId } from "./lineage";
import { fetchOrder, fetchOrderPage, findOrder, mayFill, orderPath, sideOf } from "./orders";
import { refused, unknown } from "./send";
import { type AlpacaOrder, orderSchema, symbolOf } from "./wire";

// Placing or moving one protective order. Alpaca's 200 says only that it took the request, so each is read back.

/** One symbol's position and orders. */
export interface Protection {
  symbol: string;
  held: Decimal;
  /** Of an order that reduces the position. */
  side: Side;
  legs: AlpacaLeg[];
  dormant: AlpacaLeg[];
  /** The open orders that are no legs. */
  orders: AlpacaOrder[];
  /** Whether one of them is on the other side, so that a stop would be refused as a wash trade. */
  crossed: boolean;
  /** The newest orders, ended ones too. Those placed since are added. */
  recent: AlpacaOrder[];
}

/** With both prices it is a pair, of which one cancels the other. */
export interface LegTicket {
  qty: DecimalText;
  stop?: DecimalText;
  target?: DecimalText;
}

const ACCEPTED: VenueAnswer = { outcome: "accepted" };
export const NOT_ROUTED: VenueAnswer = { outcome: "unknown", reason: "Alpaca has not routed the order yet.", readNext: true };
const MAX_IDS_TRIED = 20;

/** Orders are read before positions, so a stop that fills in between is never taken for shares that lack one. */
export async function protectionOf(api: Api, lineage: Lineage, symbol: string): Promise<Protection> {
  const recent = (await fetchOrderPage(api, { status: "all", symbols: symbol })).flatMap(membersOf);
  const families = await fetchFamilies(api, lineage);
  const { positions } = await fetchPositions(api);
  const open = sortOpenOrders(families, positions, lineage);
  const position = dec(positions[symbol] ?? 0);
  const side = exitSideOf(position);
  const legs = open.legs.filter((leg) => leg.symbol === symbol);
  const orders = open.orders.filter((order) => symbolOf(order) === symbol);
  return {
    symbol,
    held: position.abs(),
    side,
    legs: legs.filter(({ dormant }) => !dormant),
    dormant: legs.filter(({ dormant }) => dormant),
    orders,
    crossed: orders.some((order) => sideOf(order) !== side),
    recent,
  };
}

/** A rate limit or a failure is no refusal: it throws, so that the instruction is sent again. */
function refusalOf(error: unknown, { crossed }: Protection): VenueAnswer {
  const status = statusOf(error) ?? 0;
  if (![400, 403, 422].includes(status)) throw error;
  return { outcome: "refused", reason: messageOf(error), ...(status === 403 && crossed && { obstacle: "orders" }) };
}

const idPrefixOf = (owner: string): string => stopOrderId(owner, 0).slice(0, -1);

export const placedFor = ({ recent }: Protection, owner: string): AlpacaOrder[] =>
  recent.filter(({ client_order_id: id }) => id?.startsWith(idPrefixOf(owner)));

/** Two processes that have seen the same orders choose the same id, and Alpaca takes it once. */
function unusedId(protection: Protection, owner: string): string {
  const used = placedFor(protection, owner).map(({ client_order_id: id }) => Number(id?.slice(idPrefixOf(owner).length)) || 0);
  return stopOrderId(owner, Math.max(0, ...used) + 1);
}

/** An order that has not been routed can still be rejected. The gate asks again after its next read, and from then on watches it. */
const answerFor = ({ status }: AlpacaOrder): VenueAnswer =>
  status === "pending_new" || status === "accepted" ? NOT_ROUTED : ACCEPTED;

function termsOf({ stop, target }: LegTicket): object {
  if (!target) return { type: "stop", stop_price: stop };
  if (!stop) return { type: "limit", limit_price: target };
  return { type: "limit", order_class: "oco", take_profit: { limit_price: target }, stop_loss: { stop_price: stop } };
}

export async function placeLeg(api: Api, protection: Protection, owner: string, ticket: LegTicket): Promise<VenueAnswer> {
  const { symbol, side, recent } = protection;
  for (let tries = 0; tries < MAX_IDS_TRIED; tries++) {
    const id = unusedId(protection, owner);
    const body = { client_order_id: id, symbol, side, qty: ticket.qty, time_in_force: "gtc", ...termsOf(ticket) };
    let taken: AlpacaOrder;
    try {
      taken = await api.write("POST", "/v2/orders", orderSchema, body);
    } catch (error) {
      const refusal = refusalOf(error, protection);
      const earlier = await findOrder(api, id);
      if (!earlier) return refusal;
      if (mayFill(earlier) || dec(earlier.filled_qty).gt(0)) return unknown("Another try has placed an order with this id.");
      recent.push(earlier);
      continue;
    }
    recent.push(taken);
    const placed = await fetchOrder(api, taken.id);
    return placed.status === "rejected" ? refused("Alpaca took the order, and then rejected it.") : answerFor(placed);
  }
  return refused(`Alpaca already had orders under the next ${MAX_IDS_TRIED} ids.`);
}

export async function moveStop(
  api: Api,
  lineage: Lineage,
  protection: Protection,
  { order, parentClientOrderId: owner }: AlpacaLeg,
  price: DecimalText,
): Promise<VenueAnswer> {
  const cannotMove = (reason: string): VenueAnswer => ({ outcome: "refused", reason, obstacle: "legs" });
  if (order.status === "accepted") return cannotMove("Alpaca does not replace an order that it has only accepted.");
  const failedBefore = protection.recent.some(
    ({ replaces, status, stop_price }) => replaces === order.id && status === "rejected" && dec(stop_price ?? 0).eq(price),
  );
  if (failedBefore) return cannotMove("Alpaca took the new price, and then rejected it.");
  if (lineage.replacesTaken.get(order.id) === price) return cannotMove("Alpaca took the new price, and the stop did not move.");

  // A stop that stands alone has only its id to say that it is ours.
  const standsAlone = ["", "simple"].includes(order.order_class ?? "");
  const changes = { stop_price: price, client_order_id: owner && standsAlone ? unusedId(protection, owner) : undefined };
  let successor: AlpacaOrder;
  try {
    successor = await api.write("PATCH", orderPath(order.id), orderSchema, changes);
  } catch (error) {
    if (statusOf(error) !== 422) return refusalOf(error, protection);
    const { status } = await fetchOrder(api, order.id);
    return status === order.status ? cannotMove(messageOf(error)) : unknown("The stop changed while it was being moved.");
  }
  lineage.learn([successor]);
  lineage.replacesTaken.set(order.id, price);
  protection.recent.push(successor);
  const [old, next] = await Promise.all([fetchOrder(api, order.id), fetchOrder(api, successor.id)]);
  if (old.status === "replaced" && next.status !== "rejected") return answerFor(next);
  const stillStands = next.status === "rejected" && old.status === order.status;
  return stillStands
    ? cannotMove("Alpaca took the new price, and then rejected it.")
    : unknown("Alpaca is still moving the stop.");
}
