import { signOf } from "@/lib/core/action";
import { type Decimal, type DecimalText, dec, text, ZERO } from "@/lib/core/decimal";
import { type Clock, iso } from "@/lib/core/time";
import type { Fill, Split, Stamp, VenueAnswer, VenueOrder, VenueRead } from "@/lib/core/venue-read";
import type { ReadRequest, Venue } from "../common/venue";

export interface HistoryStart {
  cash: DecimalText;
  /** Signed. They are taken to have cost their symbol's starting price. */
  positions: Record<string, DecimalText>;
  /** Every symbol that the history trades. */
  symbols: Record<string, { price: DecimalText; step: DecimalText }>;
}

/** A venue where only what already happened can happen. It lives in memory, and takes no orders. */
export interface HistoryVenue extends Venue {
  /** Makes the price both bid and ask. */
  quote(symbol: string, price: DecimalText): void;
  /** Books a fill and quotes its price. Its order stays open until fills have made up the order's `qty`. */
  play(fill: Fill, order: { id: string; qty: DecimalText }): void;
  /** Rescales the position and its quote. */
  split(split: Split): void;
}

const refuse = async (): Promise<VenueAnswer> => ({ outcome: "refused", reason: "A replayed history takes no orders." });

export function createHistoryVenue(start: HistoryStart, clock: Clock): HistoryVenue {
  const markets = new Map(Object.entries(start.symbols).map(([symbol, market]) => [symbol, { ...market }]));
  const positions = new Map<string, Decimal>(Object.entries(start.positions).map(([symbol, qty]) => [symbol, dec(qty)]));
  /** Only for positions that no fill has touched: after that, the fills give the cost. */
  const costs = new Map([...markets].filter(([symbol]) => positions.has(symbol)).map(([symbol, { price }]) => [symbol, price]));
  const openOrders = new Map<string, VenueOrder>();
  const played: (Fill | Split)[] = [];
  let cash = dec(start.cash);

  function quote(symbol: string, price: DecimalText): void {
    const market = markets.get(symbol);
    if (!market) throw new Error(`${symbol} is not in this history.`);
    market.price = price;
  }

  function play(fill: Fill, order: { id: string; qty: DecimalText }): void {
    const { symbol, side, price } = fill;
    quote(symbol, price);
    const bought = dec(fill.qty).times(signOf(side));
    const position = (positions.get(symbol) ?? ZERO).plus(bought).minus(fill.feeInAsset ?? ZERO);
    if (position.eq(ZERO)) positions.delete(symbol);
    else positions.set(symbol, position);
    costs.delete(symbol);
    cash = cash.minus(bought.times(price)).minus(fill.fee);
    played.push(fill);

    const filled = dec(fill.qty).plus(openOrders.get(order.id)?.filledQty ?? ZERO);
    if (filled.gte(order.qty)) {
      openOrders.delete(order.id);
      return;
    }
    // The gate sent no order, so what remains counts as someone else's.
    const progress = { qty: order.qty, filledQty: text(filled), status: "working" } as const;
    openOrders.set(order.id, { venueOrderId: order.id, clientOrderId: null, symbol, side, limitPrice: null, ...progress });
  }

  function split(event: Split): void {
    const [market, position] = [markets.get(event.symbol), positions.get(event.symbol)];
    if (!market || !position) return;
    market.price = text(dec(market.price).div(event.ratio));
    positions.set(event.symbol, position.times(event.ratio));
    costs.delete(event.symbol);
    played.push(event);
  }

  async function read(request: ReadRequest): Promise<VenueRead> {
    const stamp: Stamp = { observedAt: iso(clock.nowMs()), seq: played.length };
    const items = played.slice(Number(request.cursor ?? 0));
    const orders = [...openOrders.values()];
    const quotes: VenueRead["quotes"] = {};
    const instruments: VenueRead["instruments"] = {};
    for (const symbol of [...request.symbols, ...positions.keys(), ...[...items, ...orders].map((item) => item.symbol)]) {
      const market = markets.get(symbol);
      if (!market) continue;
      quotes[symbol] = { bid: market.price, ask: market.price, ...stamp };
      instruments[symbol] = { step: market.step, halted: false };
    }
    const held = Object.fromEntries([...positions].map(([symbol, qty]) => [symbol, text(qty)]));
    return {
      market: { open: true, ...stamp },
      quotes,
      instruments,
      portfolio: { cash: text(cash), positions: held, costs: Object.fromEntries(costs), ...stamp },
      activity: { items, cursor: String(played.length) },
      book: { orders, legs: [] },
      lookups: Object.fromEntries(request.orders.map(({ clientOrderId }) => [clientOrderId, "not_found"])),
    };
  }

  return {
    traits: { reduceOnly: true, linkedLegs: false },
    read,
    submit: refuse,
    cancel: refuse,
    instruct: refuse,
    quote,
    play,
    split,
  };
}
