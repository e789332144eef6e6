import { hash } from "node:crypto";
import { type Decimal, type DecimalLike, dec, sum, text, ZERO } from "@/lib/core/decimal";
import { type Clock, iso } from "@/lib/core/time";

export type Side = "buy" | "sell";

/** An order in Alpaca's own field names. Legs are orders too, tied to their parent by `parent_id`, which is never sent. */
export interface FakeOrder {
  id: string;
  client_order_id: string;
  parent_id: string | null;
  symbol: string;
  side: Side;
  type: "market" | "limit" | "stop" | "stop_limit";
  order_class: "" | "bracket" | "oto" | "oco";
  time_in_force: string;
  qty: string | null;
  notional: string | null;
  limit_price: string | null;
  stop_price: string | null;
  status: string;
  filled_qty: string;
  filled_avg_price: string | null;
  submitted_at: string;
  updated_at: string;
  filled_at: string | null;
  canceled_at: string | null;
  expired_at: string | null;
  replaced_at: string | null;
  replaced_by: string | null;
  replaces: string | null;
}

export interface Listing {
  id: string;
  symbol: string;
  bid: Decimal;
  ask: Decimal;
  fractionable: boolean;
  tradable: boolean;
  /** The time that its quote stopped at. A quote is otherwise always fresh. */
  frozenAt: string | null;
}

export interface Holding {
  qty: Decimal;
  averagePrice: Decimal;
}

export type Activity = { id: string; activity_type: string; transaction_time?: string; created_at?: string } & Record<
  string,
  string
>;

/** `partial` fills half of an order when it is placed, and leaves the rest to `controls.fill`. */
export type FillMode = "auto" | "manual" | "partial";

export interface FeeTerms {
  /** For crypto. An order that had to wait for its fill is the maker. */
  makerBps: DecimalLike;
  takerBps: DecimalLike;
  /** For stocks, as on a non-retail account. It is posted with its fill. */
  commissionBps: DecimalLike;
  /** For a sale of stock: the SEC's fee, which is posted at the end of the day. */
  regulatoryBps: DecimalLike;
  /** Alpaca does not say whether a sale's fee is out of `cash` before it is posted. */
  saleFeeLeaves: "with_fill" | "when_posted";
}

/** A fee that waits for the end of the day. `cashDue` is what has yet to leave the account. */
interface UnpostedFee {
  type: "FEE" | "CFEE";
  fields: Record<string, string>;
  cashDue: string;
}

/** The whole state of the fake. */
export interface Broker {
  clock: Clock;
  accountId: string;
  cash: Decimal;
  listings: Map<string, Listing>;
  holdings: Map<string, Holding>;
  orders: FakeOrder[];
  activities: Activity[];
  feeTerms: FeeTerms;
  unpostedFees: UnpostedFee[];
  splits: { id: string; symbol: string; old_rate: number; new_rate: number; ex_date: string; process_date: string }[];
  marketOpen: boolean;
  fills: FillMode;
  cancels: "auto" | "manual";
  /** What follows a 200 to a replace. Under `manual` it stays pending, and under `reject` the old order stands. */
  replaces: "auto" | "manual" | "reject";
  /** What the account and positions routes show while their view lags. */
  frozenView: Pick<Broker, "cash" | "holdings"> | null;
}

const idsGiven = new WeakMap<Broker, number>();

/** In no order, like Alpaca's, but the same in every run, so that a simulation can be repeated. */
export function newId(broker: Broker): string {
  const nth = (idsGiven.get(broker) ?? 0) + 1;
  idsGiven.set(broker, nth);
  return hash("sha1", `${broker.accountId} ${nth}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly code = status * 100_000 + 10_000,
  ) {
    super(message);
  }
}

export const unprocessable = (message: string): ApiError => new ApiError(422, message, 40010001);

const ENDED = ["filled", "canceled", "expired", "replaced", "rejected"];
export const isOpen = (order: FakeOrder): boolean => !ENDED.includes(order.status);
export const isCrypto = (symbol: string): boolean => symbol.includes("/");
export const unslashed = (symbol: string): string => symbol.replace("/", "");
export const now = (broker: Broker): string => iso(broker.clock.nowMs());
export const heldQty = (broker: Broker, symbol: string): Decimal => broker.holdings.get(symbol)?.qty ?? ZERO;
export const legsOf = (broker: Broker, order: FakeOrder): FakeOrder[] =>
  broker.orders.filter((each) => each.parent_id === order.id);
const parentOf = (broker: Broker, order: FakeOrder): FakeOrder | undefined =>
  broker.orders.find(({ id }) => id === order.parent_id);
export const groupOf = (order: FakeOrder): string => order.parent_id ?? order.id;
export const priceFor = (listing: Listing, side: Side): Decimal => (side === "buy" ? listing.ask : listing.bid);
export const midOf = (listing: Listing): Decimal => listing.bid.plus(listing.ask).div(2);

export function listingOf(broker: Broker, name: string): Listing {
  const listing = [...broker.listings.values()].find(({ id, symbol }) => id === name || unslashed(symbol) === unslashed(name));
  if (!listing) throw new ApiError(404, `asset not found for ${name}`);
  return listing;
}

export function unfilledQty(broker: Broker, order: FakeOrder): Decimal {
  if (order.qty !== null) return dec(order.qty).minus(order.filled_qty);
  const price = priceFor(listingOf(broker, order.symbol), order.side);
  const unspent = dec(order.notional ?? 0).minus(dec(order.filled_qty).times(order.filled_avg_price ?? 0));
  return price.gt(0) ? unspent.div(price).round(9) : ZERO;
}

/** The legs of a bracket or OTO order wait until their entry has filled whole. */
export function isActive(broker: Broker, order: FakeOrder): boolean {
  const parent = order.order_class === "oco" ? undefined : parentOf(broker, order);
  const awaitsItsTurn = order.replaces !== null && order.status === "pending_new";
  return isOpen(order) && !awaitsItsTurn && (!parent || parent.status === "filled");
}

/** Shares that open exits hold. Linked legs hold the same shares, so a group counts once. */
export function reservedQty(broker: Broker, symbol: string): Decimal {
  const exitSide = heldQty(broker, symbol).lt(0) ? "buy" : "sell";
  const exits = broker.orders.filter((order) => order.symbol === symbol && order.side === exitSide && isActive(broker, order));
  return sum([...new Map(exits.map((order) => [groupOf(order), unfilledQty(broker, order)])).values()]);
}

export function buyingPower(broker: Broker): Decimal {
  const buys = broker.orders.filter(
    (order) => order.side === "buy" && isActive(broker, order) && heldQty(broker, order.symbol).gte(0),
  );
  const costOf = (order: FakeOrder): Decimal =>
    unfilledQty(broker, order).times(order.limit_price ?? listingOf(broker, order.symbol).ask);
  return broker.cash.minus(sum(buys.map(costOf)));
}

export function record(broker: Broker, type: string, fields: Record<string, string>): void {
  const digits = String(broker.activities.length + 1).padStart(17, "0");
  broker.activities.push({ id: `${digits}::${newId(broker)}`, activity_type: type, ...fields });
}

export function recordNonTrade(broker: Broker, type: string, netAmount: DecimalLike, fields: Record<string, string> = {}): void {
  const at = now(broker);
  broker.cash = broker.cash.plus(netAmount);
  record(broker, type, { date: at.slice(0, 10), created_at: at, net_amount: text(netAmount), status: "executed", ...fields });
}

export function addOrder(broker: Broker, terms: Pick<FakeOrder, "symbol" | "side" | "type"> & Partial<FakeOrder>): FakeOrder {
  const order: FakeOrder = {
    id: newId(broker),
    client_order_id: newId(broker),
    parent_id: null,
    order_class: "",
    time_in_force: "day",
    qty: null,
    notional: null,
    limit_price: null,
    stop_price: null,
    status: broker.marketOpen || isCrypto(terms.symbol) ? "new" : "accepted",
    filled_qty: "0",
    filled_avg_price: null,
    submitted_at: now(broker),
    updated_at: now(broker),
    filled_at: null,
    canceled_at: null,
    expired_at: null,
    replaced_at: null,
    replaced_by: null,
    replaces: null,
    ...terms,
  };
  broker.orders.push(order);
  return order;
}
