import { z } from "zod";
import { dec, positiveDecimal, text } from "@/lib/core/decimal";
import {
  ApiError,
  addOrder,
  type Broker,
  buyingPower,
  type FakeOrder,
  heldQty,
  isActive,
  isCrypto,
  isOpen,
  legsOf,
  listingOf,
  midOf,
  now,
  priceFor,
  reservedQty,
  unprocessable,
} from "./broker";
import { endGroup, matchOrder, openGroup } from "./matching";

const amount = positiveDecimal.nullish().transform((value) => value ?? null);
const NewOrder = z.object({
  symbol: z.string(),
  side: z.enum(["buy", "sell"]),
  type: z.enum(["market", "limit", "stop", "stop_limit"]),
  time_in_force: z.enum(["day", "gtc", "opg", "cls", "ioc", "fok"]),
  qty: amount,
  notional: amount,
  limit_price: amount,
  stop_price: amount,
  client_order_id: z.string().max(128).optional(),
  order_class: z
    .enum(["", "simple", "bracket", "oto", "oco"])
    .default("")
    .transform((name) => (name === "simple" ? "" : name)),
  take_profit: z.object({ limit_price: positiveDecimal }).optional(),
  stop_loss: z.object({ stop_price: positiveDecimal, limit_price: amount }).optional(),
});
type NewOrder = z.infer<typeof NewOrder>;
const Replacement = NewOrder.pick({ qty: true, limit_price: true, stop_price: true, client_order_id: true });

function parse<Value>(schema: z.ZodType<Value>, body: unknown): Value {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  throw unprocessable(result.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
}

const isSubPenny = (price?: string | null): boolean =>
  Boolean(price && !dec(price).eq(dec(price).round(dec(price).gte(1) ? 2 : 4)));

function checkShape(order: NewOrder, fractionable: boolean): void {
  const { order_class: orderClass, take_profit: profit, stop_loss: stop, time_in_force: timeInForce } = order;
  const crypto = isCrypto(order.symbol);
  const fractional = order.qty === null || !dec(order.qty).mod(1).eq(0);
  const lasting = ["day", "gtc"].includes(timeInForce);
  const prices = [order.limit_price, order.stop_price, profit?.limit_price, stop?.stop_price];
  const faults: [boolean, string][] = [
    [(order.qty === null) === (order.notional === null), "exactly one of qty and notional is required"],
    [
      orderClass !== "oco" && order.type.endsWith("limit") !== (order.limit_price !== null),
      "limit_price does not suit the order type",
    ],
    [order.type.startsWith("stop") !== (order.stop_price !== null), "stop_price does not suit the order type"],
    [["bracket", "oco"].includes(orderClass) && !(profit && stop), `${orderClass} orders require take_profit and stop_loss`],
    [orderClass === "oto" && !profit === !stop, "oto orders require exactly one of take_profit and stop_loss"],
    [orderClass === "oco" && order.type !== "limit", "oco orders must be limit orders"],
    [orderClass !== "" && !lasting, "time_in_force must be day or gtc for advanced orders"],
    [crypto && (orderClass !== "" || order.type === "stop"), "crypto orders must be simple market, limit or stop_limit orders"],
    [crypto && !["gtc", "ioc"].includes(timeInForce), "invalid crypto time_in_force"],
    [order.notional !== null && order.type !== "market", "notional orders must be market orders"],
    [fractional && !fractionable, `asset ${order.symbol} is not fractionable`],
    [fractional && orderClass !== "", "fractional orders must be simple orders"],
    [fractional && !crypto && timeInForce !== "day", "fractional orders must be DAY orders"],
    [!crypto && prices.some(isSubPenny), "sub-penny increment does not fulfill minimum pricing criteria"],
  ];
  const fault = faults.find(([applies]) => applies);
  if (fault) throw unprocessable(fault[1]);
}

function checkFunds(broker: Broker, order: NewOrder): void {
  const price = dec(order.limit_price ?? priceFor(listingOf(broker, order.symbol), order.side));
  if (order.qty === null && price.lte(0)) throw unprocessable(`no quote is available for ${order.symbol}`);
  const qty = dec(order.qty ?? dec(order.notional ?? 0).div(price));
  const held = heldQty(broker, order.symbol);
  if (order.side === "sell" ? held.gt(0) || isCrypto(order.symbol) : held.lt(0)) {
    if (order.order_class === "bracket" || order.order_class === "oto")
      throw unprocessable("bracket orders must be entry orders");
    const available = held.abs().minus(reservedQty(broker, order.symbol));
    if (qty.lte(available)) return;
    throw new ApiError(403, `insufficient qty available for order (requested: ${text(qty)}, available: ${text(available)})`);
  }
  if (order.order_class === "oco") throw unprocessable("oco orders must be exit orders");
  if (order.side === "sell" && !qty.mod(1).eq(0)) throw unprocessable("fractional orders cannot be sold short");
  if (qty.times(price).gt(buyingPower(broker))) throw new ApiError(403, "insufficient buying power");
}

/** Alpaca's guides do not list this rule. Its users report the answer. */
function checkOneSide(broker: Broker, { symbol, side }: NewOrder): void {
  const opposed = broker.orders.some((other) => other.symbol === symbol && other.side !== side && isActive(broker, other));
  if (!opposed || !heldQty(broker, symbol).eq(0)) return;
  const [opening, open] = side === "sell" ? ["short sell", "long buy"] : ["long buy", "short sell"];
  throw new ApiError(403, `cannot open a ${opening} while a ${open} order is open`);
}

/** A stop must be a cent beyond the last trade (docs/orders-at-alpaca, on the threshold). */
function checkStopPrice(broker: Broker, { symbol, side, order_class, stop_price, stop_loss }: NewOrder): void {
  const stop = order_class === "oco" ? stop_loss?.stop_price : stop_price;
  const last = midOf(listingOf(broker, symbol));
  if (!stop || last.lte(0)) return;
  if ((side === "sell" ? last.minus(stop) : dec(stop).minus(last)).gte("0.01")) return;
  throw new ApiError(422, `stop price must be ${side === "sell" ? "less" : "greater"} than current price`, 42210000);
}

/**
 * The table of docs/user-protection: opposite orders pass only if both have limits, and the buy's is below the sale's.
 * It exempts complex orders, without saying whether that covers one which already rests. Here a resting entry still counts.
 */
function checkWashTrade(broker: Broker, order: NewOrder): void {
  if (order.order_class !== "") return;
  for (const other of broker.orders) {
    const isLeg = other.parent_id !== null || other.order_class === "oco";
    if (other.symbol !== order.symbol || other.side === order.side || isLeg || !isOpen(other)) continue;
    const [buy, sell] = order.side === "buy" ? [order, other] : [other, order];
    if (buy.limit_price === null || sell.limit_price === null || dec(buy.limit_price).gte(sell.limit_price))
      throw new ApiError(403, "potential wash trade detected. use complex orders");
  }
}

function checkUnique(broker: Broker, clientOrderId: string | undefined): void {
  if (broker.orders.some((order) => order.client_order_id === clientOrderId))
    throw unprocessable("client_order_id must be unique");
}

function addLegs(broker: Broker, parent: FakeOrder, { take_profit: profit, stop_loss: stop }: NewOrder): void {
  const { id: parent_id, symbol, qty, order_class, time_in_force } = parent;
  const opposite = parent.side === "buy" ? "sell" : "buy";
  const side = order_class === "oco" ? parent.side : opposite;
  const leg = { parent_id, symbol, qty, order_class, time_in_force, side, status: "held" } as const;
  if (profit && order_class === "oco") parent.limit_price = profit.limit_price;
  else if (profit) addOrder(broker, { ...leg, type: "limit", ...profit });
  if (stop) addOrder(broker, { ...leg, type: stop.limit_price ? "stop_limit" : "stop", ...stop });
}

/** Gives the order as it was accepted: as at Alpaca, the answer never shows a fill. */
export function placeOrder(broker: Broker, body: unknown): { order: FakeOrder; legs: FakeOrder[] } {
  const asked = parse(NewOrder, body);
  checkUnique(broker, asked.client_order_id);
  const listing = [...broker.listings.values()].find(({ symbol }) => [symbol, symbol.replace("/", "")].includes(asked.symbol));
  if (!listing?.tradable) throw unprocessable(`asset "${asked.symbol}" is not tradable`);
  const terms = { ...asked, symbol: listing.symbol };
  checkShape(terms, listing.fractionable);
  checkStopPrice(broker, terms);
  checkWashTrade(broker, terms);
  checkFunds(broker, terms);
  checkOneSide(broker, terms);
  const { take_profit: _profit, stop_loss: _stop, ...fields } = terms;
  const order = addOrder(broker, fields);
  if (order.order_class !== "") addLegs(broker, order, terms);
  const accepted = structuredClone({ order, legs: legsOf(broker, order) });
  matchOrder(broker, order);
  if (["ioc", "fok"].includes(order.time_in_force)) endGroup(broker, order, "canceled");
  return accepted;
}

export function cancelOrder(broker: Broker, order: FakeOrder): void {
  if (!isOpen(order) || order.status === "pending_cancel") throw new ApiError(422, `order is already in "${order.status}" state`);
  if (broker.cancels === "auto") endGroup(broker, order, "canceled");
  else for (const each of openGroup(broker, order)) each.status = "pending_cancel";
}

/** Ends a replace that is under way, as the broker's mode says. */
export function finishReplace(broker: Broker, order: FakeOrder): void {
  const old = broker.orders.find(({ id }) => id === order.replaces);
  if (!old || order.status !== "pending_new" || broker.replaces === "manual") return;
  const standing = old.parent_id && old.stop_price && old.order_class !== "oto" ? "held" : "new";
  if (broker.replaces === "reject" || old.status !== "pending_replace") {
    order.status = "rejected";
    if (old.status === "pending_replace") old.status = standing;
    return;
  }
  order.status = isActive(broker, old) ? standing : "held";
  for (const leg of legsOf(broker, old)) leg.parent_id = order.id;
  Object.assign(old, { status: "replaced", replaced_by: order.id, replaced_at: now(broker), updated_at: now(broker) });
  matchOrder(broker, order);
}

/** A replacement is a new order with a new id, in the old one's place in its group. The answer does not say that it took. */
export function replaceOrder(broker: Broker, old: FakeOrder, body: unknown): FakeOrder {
  const changes = parse(Replacement, body);
  if (!["new", "held", "partially_filled"].includes(old.status))
    throw new ApiError(422, `cannot replace order in ${old.status} status`);
  checkUnique(broker, changes.client_order_id);
  if (changes.qty && changes.qty !== old.qty && old.order_class !== "")
    throw unprocessable("qty cannot be changed for advanced orders");
  if (!isCrypto(old.symbol) && [changes.limit_price, changes.stop_price].some(isSubPenny))
    throw unprocessable("sub-penny increment");
  const { parent_id, symbol, side, type, order_class, time_in_force } = old;
  const order = addOrder(broker, {
    ...changes,
    ...{ parent_id, symbol, side, type, order_class, time_in_force },
    status: "pending_new",
    qty: changes.qty ?? (old.qty && text(dec(old.qty).minus(old.filled_qty))),
    limit_price: changes.limit_price ?? old.limit_price,
    stop_price: changes.stop_price ?? old.stop_price,
    replaces: old.id,
  });
  old.status = "pending_replace";
  const accepted = { ...order };
  finishReplace(broker, order);
  return accepted;
}
