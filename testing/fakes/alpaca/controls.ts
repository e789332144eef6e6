import { type DecimalLike, dec, text, ZERO } from "@/lib/core/decimal";
import { plusDays } from "@/lib/core/time";
import {
  addOrder,
  type Broker,
  type FakeOrder,
  type FeeTerms,
  type FillMode,
  heldQty,
  isActive,
  isCrypto,
  isOpen,
  listingOf,
  midOf,
  newId,
  now,
  priceFor,
  recordNonTrade,
  type Side,
  unfilledQty,
} from "./broker";
import { postFees } from "./fees";
import { endGroup, fillOrder, matchAll, moveHolding } from "./matching";
import { finishReplace, placeOrder } from "./trading";

export interface QuoteChange {
  bid?: DecimalLike;
  ask?: DecimalLike;
  /** Stops the quote's time. */
  frozen?: boolean;
  tradable?: boolean;
  /** True by default. */
  fractionable?: boolean;
}

const isProtective = (order: FakeOrder): boolean =>
  order.parent_id !== null || order.order_class === "oco" || order.stop_price !== null;

function announceSplit(broker: Broker, symbol: string, ratio: DecimalLike, inDays: number): void {
  const [old_rate, new_rate] = dec(ratio).gt(1) ? [1, dec(ratio).toNumber()] : [dec(1).div(ratio).toNumber(), 1];
  const day = plusDays(now(broker), inDays).slice(0, 10);
  if (broker.splits.some((each) => each.symbol === symbol && each.ex_date === day && each.new_rate === new_rate)) return;
  broker.splits.push({ id: newId(broker), symbol, old_rate, new_rate, ex_date: day, process_date: day });
}

/**
 * Complex orders are left as they are (docs/orders-at-alpaca). Of the rest, a reverse split cancels all,
 * and a forward one adjusts only buy limits and sell stops (docs/mandatory-corporate-actions).
 */
function splitOrders(broker: Broker, symbol: string, ratio: DecimalLike): void {
  for (const order of broker.orders.filter((each) => each.symbol === symbol && isOpen(each) && each.order_class === "")) {
    if (order.time_in_force !== "gtc") continue;
    if (dec(ratio).lt(1)) endGroup(broker, order, "canceled");
    else if (order.side === "buy" ? order.type === "limit" : order.stop_price !== null) {
      order.qty &&= text(dec(order.qty).times(ratio));
      order.limit_price &&= text(dec(order.limit_price).div(ratio).round(2));
      order.stop_price &&= text(dec(order.stop_price).div(ratio).round(2));
    }
  }
}

function split(broker: Broker, symbol: string, ratio: DecimalLike): void {
  const listing = listingOf(broker, symbol);
  Object.assign(listing, { bid: listing.bid.div(ratio).round(4), ask: listing.ask.div(ratio).round(4) });
  splitOrders(broker, symbol, ratio);
  announceSplit(broker, symbol, ratio, 0);
  const before = broker.holdings.get(symbol);
  if (!before) return;
  const qty = before.qty.times(ratio);
  broker.holdings.set(symbol, { qty, averagePrice: before.averagePrice.div(ratio).round(9) });
  const fields = { symbol, group_id: newId(broker), activity_sub_type: dec(ratio).gt(1) ? "FSPLIT" : "RSPLIT" };
  // The old shares leave in one activity, and the new ones arrive in another.
  for (const change of [before.qty.neg(), qty]) recordNonTrade(broker, "SPLIT", 0, { ...fields, qty: text(change) });
}

/** What happens at the broker without our asking. An order is named by its id or its client order id. */
export function brokerControls(broker: Broker) {
  function named(name: string): FakeOrder {
    const order = broker.orders.find(({ id, client_order_id }) => id === name || client_order_id === name);
    if (!order) throw new Error(`The fake Alpaca has no order ${name}.`);
    return order;
  }
  function fill(order: FakeOrder, { qty, price }: { qty?: DecimalLike; price?: DecimalLike } = {}): void {
    fillOrder(
      broker,
      order,
      dec(qty ?? unfilledQty(broker, order)),
      dec(price ?? priceFor(listingOf(broker, order.symbol), order.side)),
    );
  }
  return {
    /** Lists the symbol if it is new, and fills what the quote reaches. Crypto is written `BTC/USD`. */
    quote(symbol: string, { bid, ask, frozen, ...flags }: QuoteChange) {
      const fresh = { id: newId(broker), symbol, bid: ZERO, ask: ZERO, fractionable: true, tradable: true, frozenAt: null };
      const listing = broker.listings.get(symbol) ?? fresh;
      const frozenAt = (frozen ?? listing.frozenAt !== null) ? (listing.frozenAt ?? now(broker)) : null;
      const { tradable = listing.tradable, fractionable = listing.fractionable } = flags;
      const prices = { bid: dec(bid ?? listing.bid), ask: dec(ask ?? listing.ask) };
      broker.listings.set(symbol, { ...listing, ...prices, tradable, fractionable, frozenAt });
      matchAll(broker);
    },
    /** Closing expires the open `day` orders in stocks, legs included. */
    market(open: boolean) {
      const closing = broker.marketOpen && !open;
      broker.marketOpen = open;
      for (const order of broker.orders.filter((each) => isOpen(each) && !isCrypto(each.symbol))) {
        if (closing && order.time_in_force === "day") endGroup(broker, order, "expired");
        if (open && order.status === "accepted") order.status = "new";
      }
      matchAll(broker);
    },
    fills(mode: FillMode) {
      broker.fills = mode;
      matchAll(broker);
    },
    /** Under `manual` a cancel is accepted and stays `pending_cancel`, until the mode is `auto` again. */
    cancels(mode: "auto" | "manual") {
      broker.cancels = mode;
      if (mode === "manual") return;
      for (const order of broker.orders) if (order.status === "pending_cancel") endGroup(broker, order, "canceled");
    },
    replaces(mode: Broker["replaces"]) {
      broker.replaces = mode;
      for (const order of broker.orders) finishReplace(broker, order);
    },
    /** Rejects each replace that is under way, and lists no order for it. */
    forgetReplaces() {
      broker.orders = broker.orders.filter(({ replaces, status }) => !replaces || status !== "pending_new");
      for (const order of broker.orders) if (order.status === "pending_replace") order.status = "new";
    },
    /** By default all that is left, at the quote. It may follow a cancel. */
    fill: (order: string, terms?: { qty?: DecimalLike; price?: DecimalLike }) => fill(named(order), terms),
    outsideFill: ({ symbol, side, qty, price }: { symbol: string; side: Side; qty: DecimalLike; price?: DecimalLike }) =>
      fill(addOrder(broker, { symbol, side, type: "market", qty: text(qty) }), { price }),
    /** Legs hold their shares, so whoever sells those by hand has first cut the legs down to what will be left. */
    trimLegs(symbol: string) {
      const held = heldQty(broker, symbol);
      const legs = broker.orders.filter((order) => order.symbol === symbol && isProtective(order) && isActive(broker, order));
      for (const leg of legs) {
        const covered = leg.side === "sell" ? held : held.neg();
        if (covered.lte(0)) endGroup(broker, leg, "canceled");
        else if (unfilledQty(broker, leg).gt(covered)) leg.qty = text(covered.plus(leg.filled_qty));
      }
    },
    /** Takes the body of `POST /v2/orders`. */
    outsideOrder: (body: object) => placeOrder(broker, body).order,
    /** `canceled` and `expired` end its linked orders too. */
    setStatus(order: string, status: string) {
      if (status === "canceled" || status === "expired") endGroup(broker, named(order), status);
      else Object.assign(named(order), { status, updated_at: now(broker) });
    },
    /** In cash, or with `symbol` in that crypto asset. */
    fee(amount: DecimalLike, symbol?: string) {
      const taken = dec(amount).neg();
      if (!symbol) return recordNonTrade(broker, "FEE", taken);
      const price = midOf(listingOf(broker, symbol));
      moveHolding(broker, symbol, taken, price);
      recordNonTrade(broker, "CFEE", 0, { symbol: symbol.replace("/", ""), qty: text(taken), price: text(price) });
    },
    /** For fills from now on. By default, crypto pays the first tier's rates and stocks pay nothing. */
    feeTerms(terms: Partial<FeeTerms>) {
      broker.feeTerms = { ...broker.feeTerms, ...terms };
    },
    /** Lists the crypto and regulatory fees so far, as Alpaca does at the end of the day. */
    postFees: () => postFees(broker),
    /** Signed: a fee, or a dividend or interest that is paid in. */
    charge(amount: DecimalLike, symbol?: string) {
      const type = dec(amount).lt(0) ? "FEE" : symbol ? "DIV" : "INT";
      recordNonTrade(broker, type, amount, symbol ? { symbol: symbol.replace("/", "") } : {});
    },
    /** Lists an activity that is no fill, such as an option's expiry. Adds its `net_amount` to cash, and moves no holding. */
    activity: (type: string, fields: Record<string, string>) => recordNonTrade(broker, type, fields.net_amount ?? 0, fields),
    /** Cancels the latest activity of that type, and gives its cash back. */
    cancelActivity(type: string) {
      const activity = broker.activities.findLast(({ activity_type }) => activity_type === type);
      if (!activity) throw new Error(`The fake Alpaca has no ${type} activity.`);
      activity.status = "canceled";
      broker.cash = broker.cash.minus(activity.net_amount ?? 0);
    },
    /** Negative for a withdrawal. */
    deposit: (amount: DecimalLike) => recordNonTrade(broker, dec(amount).lt(0) ? "CSW" : "CSD", amount),
    /** Adds cash and sets positions, with no activity to explain it. */
    adjust({ cash = 0, positions = {} }: { cash?: DecimalLike; positions?: Record<string, DecimalLike> }) {
      broker.cash = broker.cash.plus(cash);
      for (const [symbol, qty] of Object.entries(positions)) {
        moveHolding(broker, symbol, dec(qty).minus(heldQty(broker, symbol)), midOf(listingOf(broker, symbol)));
      }
    },
    split: (symbol: string, ratio: DecimalLike) => split(broker, symbol, ratio),
    /** Lists a split that is yet to come. Alpaca may cancel orders ahead of it. */
    announceSplit: (symbol: string, ratio: DecimalLike, inDays: number) => announceSplit(broker, symbol, ratio, inDays),
    /** While frozen, the account and positions routes show what they showed at that moment. */
    freezePortfolio(frozen: boolean) {
      broker.frozenView = frozen ? { cash: broker.cash, holdings: new Map(broker.holdings) } : null;
    },
  };
}
