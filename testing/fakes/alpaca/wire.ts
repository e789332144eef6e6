import { sum, text } from "@/lib/core/decimal";
import { DAY_MS, iso } from "@/lib/core/time";
import {
  type Broker,
  buyingPower,
  type FakeOrder,
  type Holding,
  isCrypto,
  type Listing,
  listingOf,
  midOf,
  now,
  reservedQty,
  unslashed,
} from "./broker";
import { pendingRegulatoryFees } from "./fees";

const ACCOUNT_UUID = "00000000-0000-4000-8000-000000000001";

const classOf = (symbol: string): string => (isCrypto(symbol) ? "crypto" : "us_equity");
const exchangeOf = (symbol: string): string => (isCrypto(symbol) ? "CRYPTO" : "NASDAQ");
export const shownBooks = (broker: Broker): Pick<Broker, "cash" | "holdings"> => broker.frozenView ?? broker;

export function orderJson(broker: Broker, { parent_id: _parent, ...order }: FakeOrder, legs: FakeOrder[] = []): object {
  return {
    ...order,
    created_at: order.submitted_at,
    failed_at: null,
    asset_id: listingOf(broker, order.symbol).id,
    asset_class: classOf(order.symbol),
    order_type: order.type,
    extended_hours: false,
    trail_percent: null,
    trail_price: null,
    hwm: null,
    legs: legs.length > 0 ? legs.map((leg) => orderJson(broker, leg)) : null,
  };
}

export function accountJson(broker: Broker): object {
  const { cash, holdings } = shownBooks(broker);
  const values = [...holdings].map(([symbol, { qty }]) => qty.times(midOf(listingOf(broker, symbol))));
  const equity = text(cash.plus(sum(values)));
  return {
    id: ACCOUNT_UUID,
    account_number: broker.accountId,
    status: "ACTIVE",
    crypto_status: "ACTIVE",
    currency: "USD",
    cash: text(cash),
    pending_reg_taf_fees: pendingRegulatoryFees(broker),
    equity,
    portfolio_value: equity,
    buying_power: text(buyingPower(broker)),
    non_marginable_buying_power: text(buyingPower(broker)),
    long_market_value: text(sum(values.filter((value) => value.gt(0)))),
    short_market_value: text(sum(values.filter((value) => value.lt(0)))),
    multiplier: "1",
    shorting_enabled: true,
    pattern_day_trader: false,
    account_blocked: false,
    trading_blocked: false,
    transfers_blocked: false,
    trade_suspended_by_user: false,
  };
}

export function positionJson(broker: Broker, symbol: string, { qty, averagePrice }: Holding): object {
  const listing = listingOf(broker, symbol);
  const price = midOf(listing);
  const available = qty.abs().minus(reservedQty(broker, symbol));
  return {
    asset_id: listing.id,
    symbol: unslashed(symbol),
    exchange: exchangeOf(symbol),
    asset_class: classOf(symbol),
    asset_marginable: !isCrypto(symbol),
    side: qty.gt(0) ? "long" : "short",
    qty: text(qty),
    qty_available: text(qty.gt(0) ? available : available.neg()),
    avg_entry_price: text(averagePrice),
    cost_basis: text(qty.times(averagePrice)),
    current_price: text(price),
    market_value: text(qty.times(price)),
    unrealized_pl: text(qty.times(price.minus(averagePrice))),
    unrealized_plpc: averagePrice.eq(0) ? "0" : text(price.minus(averagePrice).times(qty.s).div(averagePrice).round(9)),
    // The fake keeps no previous close.
    lastday_price: text(price),
    change_today: "0",
    unrealized_intraday_pl: "0",
    unrealized_intraday_plpc: "0",
  };
}

export function assetJson({ id, symbol, tradable, fractionable }: Listing): object {
  const stock = !isCrypto(symbol);
  const increments = stock ? {} : { min_order_size: "0.0001", min_trade_increment: "0.000000001", price_increment: "0.01" };
  const lending = { marginable: stock, shortable: stock, easy_to_borrow: stock };
  const place = { class: classOf(symbol), exchange: exchangeOf(symbol) };
  return { id, symbol, name: symbol, status: "active", tradable, fractionable, ...place, ...lending, ...increments };
}

const SESSION_LEFT_MS = 6 * 3_600_000;

/** The market opens and closes only when a test says so; the times given are merely in the right order. */
export function clockJson(broker: Broker): object {
  const [soon, later] = [SESSION_LEFT_MS, DAY_MS].map((ms) => iso(broker.clock.nowMs() + ms));
  const next = broker.marketOpen ? { next_close: soon, next_open: later } : { next_open: soon, next_close: later };
  return { timestamp: now(broker), is_open: broker.marketOpen, ...next };
}

const timeOf = (broker: Broker, listing: Listing): string => listing.frozenAt ?? now(broker);

// Market data comes as JSON numbers, unlike everything in the trading API.
export function quoteJson(broker: Broker, listing: Listing): object {
  const tape = isCrypto(listing.symbol) ? {} : { ax: "V", bx: "V", c: ["R"], z: "C" };
  return { t: timeOf(broker, listing), bp: listing.bid.toNumber(), bs: 100, ap: listing.ask.toNumber(), as: 100, ...tape };
}

export const tradeJson = (broker: Broker, listing: Listing): object => ({
  t: timeOf(broker, listing),
  p: midOf(listing).toNumber(),
  s: 1,
  i: 1,
});

export function barJson(broker: Broker, listing: Listing): object {
  const price = midOf(listing).toNumber();
  return { t: timeOf(broker, listing), o: price, h: price, l: price, c: price, vw: price, v: 1, n: 1 };
}

export const snapshotJson = (broker: Broker, listing: Listing): object => ({
  latestQuote: quoteJson(broker, listing),
  latestTrade: tradeJson(broker, listing),
  minuteBar: barJson(broker, listing),
  dailyBar: barJson(broker, listing),
});
