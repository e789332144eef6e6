import { type Side, signOf } from "@/lib/core/action";
import { type DecimalText, dec, sum, text, ZERO } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import type { History, HistoryFill } from "@/lib/core/history/history";
import { groupBy } from "@/lib/core/records";
import type { RoundTrip } from "@/lib/core/trade";

/** Stated profits are rounded to the cent, and may have been converted from another currency. */
const TRUSTED_DIGITS = 3;
const FLAT = { position: ZERO, moved: ZERO, profit: ZERO };

/** A venue that states positions counts in the asset itself. */
const isInLots = ({ realized, multiplier, startPosition }: HistoryFill): boolean =>
  realized !== undefined && multiplier === undefined && startPosition === undefined;

/**
 * For each symbol traded in lots, the money that one lot makes on a move of 1 in its price: the stated profit of
 * its flat-to-flat runs over their price moves. Null where no run shows it.
 */
function lotValuesOf(fills: readonly HistoryFill[]): Map<string, DecimalText | null> {
  const runs = new Map<string, typeof FLAT>();
  const totals = new Map<string, typeof FLAT>();
  for (const fill of fills.filter(isInLots)) {
    const key = `${fill.symbol}\n${fill.book ?? ""}`;
    const before = runs.get(key) ?? FLAT;
    const bought = dec(fill.qty).times(signOf(fill.side));
    const position = before.position.plus(bought);
    const moved = before.moved.minus(bought.times(fill.price));
    const profit = before.profit.plus(fill.realized ?? 0);
    const closed = position.eq(ZERO) ? { moved, profit } : FLAT;
    const total = totals.get(fill.symbol) ?? FLAT;
    runs.set(key, position.eq(ZERO) ? FLAT : { position, moved, profit });
    totals.set(fill.symbol, {
      ...FLAT,
      moved: total.moved.plus(closed.moved.abs()),
      profit: total.profit.plus(closed.profit.abs()),
    });
  }
  const ratioOf = ({ moved, profit }: typeof FLAT): DecimalText | null =>
    moved.eq(ZERO) || profit.eq(ZERO) ? null : text(profit.div(moved).toNumber().toPrecision(TRUSTED_DIGITS));
  return new Map([...totals].map(([symbol, total]) => [symbol, ratioOf(total)]));
}

/** A journal keeps whole trades. One that has its size, prices and times stands for an entry and an exit. */
function fillsOf(trade: RoundTrip): HistoryFill[] {
  const { id, symbol, direction, openedAt, closedAt, peakQty: qty, entryPrice, exitPrice, net, currency } = trade;
  if (!qty || !entryPrice || !exitPrice) return [];
  const [entry, exit] = direction === "long" ? (["buy", "sell"] as const) : (["sell", "buy"] as const);
  const shared = (part: string) => ({ symbol, qty, currency, fee: "0", id: `${id}:${part}`, orderId: `${id}:${part}` });
  return [
    { ...shared("entry"), at: openedAt ?? closedAt, side: entry, price: entryPrice, realized: "0" },
    { ...shared("exit"), at: closedAt, side: exit, price: exitPrice, realized: net },
  ];
}

/**
 * Puts a history of any format in the gate's terms. Its fills are priced per lot or contract, with fees in `currency` or in
 * the asset, and one symbol and side to an order. `sizesKnown` says whether quantity × price is money.
 */
export function replayable(history: History, wanted?: string) {
  const journal = history.reported?.trades.map(fillsOf) ?? [];
  const all = [...history.fills, ...journal.flat()].sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
  const currencyOf = (fill: HistoryFill): string => fill.currency ?? history.currency;
  const counts = new Map<string, number>();
  for (const fill of all) counts.set(currencyOf(fill), (counts.get(currencyOf(fill)) ?? 0) + 1);
  const currency = wanted ?? [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? history.currency;
  if (all.length > 0 && !counts.has(currency)) {
    throw refusal("invalid_input", `The history has no fills in ${currency}, only in ${[...counts.keys()].join(", ")}.`);
  }

  const lots = lotValuesOf(all.filter((fill) => currencyOf(fill) === currency));
  const otherFees = new Set<string>();
  const orders = new Map<string, HistoryFill>();
  const fills = all
    .filter((fill) => currencyOf(fill) === currency)
    .map((fill): HistoryFill => {
      const first = orders.get(fill.orderId) ?? fill;
      orders.set(fill.orderId, first);
      const orderId = first.symbol === fill.symbol && first.side === fill.side ? fill.orderId : fill.id;
      const foreign = !fill.feeInAsset && fill.fee !== "0" && fill.feeCurrency !== currency ? fill.feeCurrency : undefined;
      if (foreign) otherFees.add(foreign);
      return {
        ...fill,
        orderId,
        price: text(dec(fill.price).times(fill.multiplier ?? lots.get(fill.symbol) ?? 1)),
        fee: foreign ? "0" : fill.fee,
      };
    });

  counts.delete(currency);
  const bare = journal.filter((pair) => pair.length === 0).length;
  const notes = [
    ...[...counts].map(([other, count]) => `Fills in ${other} were left out (${count}). Replay them with --currency ${other}.`),
    ...[...otherFees].map((other) => `Fees in ${other} were left out.`),
    ...[...lots].flatMap(([symbol, value]) =>
      value ? `By its stated profits, a lot of ${symbol} is worth ${value} times its price.` : [],
    ),
    ...(bare > 0 ? [`Trades with no size or no prices were left out (${bare}).`] : []),
    ...(fills.some(({ multiplier = "1" }) => multiplier !== "1") ? ["Prices are shown for a whole contract or lot."] : []),
  ];
  return { fills, currency, sizesKnown: [...lots.values()].every(Boolean), notes };
}

/** An order, as far as its fills show it. */
export interface HistoryOrder {
  id: string;
  symbol: string;
  side: Side;
  qty: DecimalText;
  /** Weighted by volume. */
  price: DecimalText;
  fills: HistoryFill[];
}

/** A mean rarely ends. It is rounded down, so that an order worth exactly a limit is not pushed over it. */
const MEAN_PRICE_DIGITS = 12;

/** By order id, in the order of their first fills. */
export function historyOrdersOf(fills: readonly HistoryFill[]): Map<string, HistoryOrder> {
  const orders = new Map<string, HistoryOrder>();
  for (const [id, own] of groupBy(fills, ({ orderId }) => orderId)) {
    const { symbol, side, price } = own[0] as HistoryFill;
    const qty = text(sum(own.map((fill) => fill.qty)));
    const value = sum(own.map((fill) => dec(fill.qty).times(fill.price)));
    const meanPrice = own.every((fill) => fill.price === price) ? price : text(value.div(qty).prec(MEAN_PRICE_DIGITS));
    orders.set(id, { id, symbol, side, qty, price: meanPrice, fills: own });
  }
  return orders;
}
