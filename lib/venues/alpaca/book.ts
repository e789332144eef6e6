import type { LegKind } from "@/lib/core/action";
import { type DecimalText, dec, rounded, text } from "@/lib/core/decimal";
import type { Leg } from "@/lib/core/order";
import type { VenueOrder, VenueRead } from "@/lib/core/venue-read";
import { isSane, touchOf } from "@/lib/core/world/quotes";
import type { Api } from "./http";
import { isEntryWithLegs, type Lineage } from "./lineage";
import { fetchOpenOrders, fetchOrderPage, mayFill, sideOf, venueOrderOf } from "./orders";
import { type AlpacaOrder, symbolOf } from "./wire";

export interface AlpacaLeg extends Leg {
  order: AlpacaOrder;
  /** Its entry has not filled, so it protects nothing yet. */
  dormant: boolean;
}

export interface OpenOrders {
  orders: AlpacaOrder[];
  legs: AlpacaLeg[];
}

export const membersOf = (order: AlpacaOrder): AlpacaOrder[] => [order, ...(order.legs ?? [])];
const isLinked = ({ order_class }: AlpacaOrder): boolean => ["bracket", "oto", "oco"].includes(order_class ?? "");
const isStrayLeg = (order: AlpacaOrder): boolean =>
  isLinked(order) && (order.order_class === "oco" ? !order.legs?.length : !isEntryWithLegs(order));

/**
 * Every open order, under its parent. Once an entry has filled, the list of open orders can show its legs without it,
 * and can leave out a stop that is `held`. The list of all orders has the whole family.
 */
export async function fetchFamilies(api: Api, lineage: Lineage): Promise<AlpacaOrder[]> {
  const open = await fetchOpenOrders(api);
  const strays = open.filter(isStrayLeg);
  const symbols = [...new Set(strays.map(symbolOf))].join(",");
  const recent = strays.length > 0 ? await fetchOrderPage(api, { status: "all", symbols }) : [];
  const strayIds = new Set(strays.map(({ id }) => id));
  const parents = recent.filter((order) => order.legs?.length && membersOf(order).some(({ id }) => strayIds.has(id)));
  const housed = new Set(parents.flatMap(membersOf).map(({ id }) => id));
  const families = [...parents, ...open.filter(({ id }) => !housed.has(id))];
  lineage.learn(families);
  return families;
}

function isStopOf(order: AlpacaOrder, position: DecimalText | undefined): boolean {
  return !!order.stop_price && position !== undefined && sideOf(order) === (dec(position).gt(0) ? "sell" : "buy");
}

/** Alpaca turns a buy stop into a stop-limit, 4% higher under 50 dollars and 2.5% from there. */
function stopLimitOf(order: AlpacaOrder): DecimalText | null {
  const { stop_price: stop, limit_price: limit } = order;
  if (!stop) return null;
  return (
    limit ??
    (sideOf(order) === "buy" ? rounded(dec(stop).times(dec(stop).lt(50) ? "1.04" : "1.025"), dec(stop).lt(1) ? 4 : 2) : null)
  );
}

/** Of protective orders, a split adjusts only a sell stop that stands alone, and only a forward split does. */
function caveatsOf(order: AlpacaOrder): Pick<Leg, "limitPrice" | "placedAt" | "followsForwardSplit" | "ofEntry"> {
  const limitPrice = stopLimitOf(order);
  return {
    ...(limitPrice && { limitPrice }),
    ...(order.submitted_at && { placedAt: order.submitted_at }),
    ...(order.stop_price && sideOf(order) === "sell" && !isLinked(order) && { followsForwardSplit: true }),
    ...(isLinked(order) && order.order_class !== "oco" && { ofEntry: true }),
  };
}

/** Tells protective orders from the rest. A stop that stands alone protects if it is against the position, or is ours. */
export function sortOpenOrders(
  families: readonly AlpacaOrder[],
  positions: Record<string, DecimalText>,
  lineage: Lineage,
): OpenOrders {
  const open: OpenOrders = { orders: [], legs: [] };
  for (const head of families) {
    const isEntry = isEntryWithLegs(head);
    const dormant = isEntry && mayFill(head) && (head.legs ?? []).every(({ status }) => status === "held");
    for (const order of membersOf(head).filter((member) => member.symbol && mayFill(member))) {
      const symbol = symbolOf(order);
      const parentClientOrderId = lineage.known(order.id)?.legOf ?? null;
      const protects = isEntry ? order !== head : isLinked(head) || parentClientOrderId || isStopOf(order, positions[symbol]);
      const price = order.stop_price ?? order.limit_price;
      if (protects && price && order.qty) {
        const kind: LegKind = order.stop_price ? "stopLoss" : "takeProfit";
        const qty = text(dec(order.qty).minus(order.filled_qty));
        const pair = head.order_class === "oco" && { pair: head.id };
        open.legs.push({
          kind,
          symbol,
          price,
          qty,
          parentClientOrderId,
          venueOrderId: order.id,
          ...pair,
          ...caveatsOf(order),
          order,
          dormant,
        });
      } else open.orders.push(order);
    }
  }
  return open;
}

/** Someone else's order may be sized in money. Counting it as nothing would free the cash that it will spend. */
function withQuantity(order: AlpacaOrder, quotes: VenueRead["quotes"]): VenueOrder {
  const plain = venueOrderOf(order);
  if (order.qty || !order.notional) return plain;
  const quote = quotes[plain.symbol];
  const price = order.limit_price ?? (isSane(quote) ? touchOf(quote, plain.side) : null);
  if (!price) throw new Error(`An open order for ${order.notional} of ${plain.symbol} cannot be sized without a quote.`);
  return { ...plain, qty: text(dec(order.notional).div(price).round(9)) };
}

export function bookOf({ orders, legs }: OpenOrders, quotes: VenueRead["quotes"]): NonNullable<VenueRead["book"]> {
  return {
    orders: orders.map((order) => withQuantity(order, quotes)),
    legs: legs.filter(({ dormant }) => !dormant).map(({ order: _order, dormant: _dormant, ...leg }) => leg),
  };
}
