import { exactly, type Range, sumOf } from "../model/range";
import { type Limits, worthOf } from "../model/script";
import { type SentOrder, touchKey, type View } from "./member";

/** One limit on exposure, and what counts toward it. */
export interface Cap {
  code: "group_gross_exposure" | "group_asset_exposure";
  limit: number;
  counts(symbol: string, sign: number): boolean;
}

export function assetOf({ assets = {} }: Limits, symbol: string): string {
  const [listed] = Object.entries(assets).find(([, symbols]) => symbols.includes(symbol)) ?? [];
  return listed ?? symbol.replace(/\/.*/, "");
}

/** The limits that an entry in this symbol, with this sign, must keep to. */
export function capsOn(limits: Limits, symbol: string, sign: number): Cap[] {
  const asset = assetOf(limits, symbol);
  const [gross, ofAsset] = [limits.maxGrossExposure, limits.maxAssetExposure?.[asset]];
  const isAlike: Cap["counts"] = (other, otherSign) => otherSign === sign && assetOf(limits, other) === asset;
  return [
    ...(gross === undefined ? [] : [{ code: "group_gross_exposure", limit: gross, counts: () => true } as const]),
    ...(ofAsset === undefined ? [] : [{ code: "group_asset_exposure", limit: ofAsset, counts: isAlike } as const]),
  ];
}

/** A buy stands at its limit, else at the ask. A sale stands at the higher of its limit and the bid. */
export function priceOf({ sign, limitPrice }: Pick<SentOrder, "sign" | "limitPrice">, touch: number): number {
  if (limitPrice === undefined) return touch;
  return sign > 0 ? limitPrice : Math.max(limitPrice, touch);
}

function worthOfOrder(order: SentOrder, touch: Range): Range {
  const { symbol, qty, filled, fate } = order;
  const at = (price: number): number => worthOf(symbol, qty - filled, priceOf(order, price));
  return { low: fate === "missing" ? 0 : at(touch.low), high: at(touch.high) };
}

/** `stored` are the account's orders of this step that the gate had stored, whether or not it had sent them yet. */
export function exposureIn(view: View, counts: Cap["counts"], stored: readonly SentOrder[] = []): Range {
  const positions = Object.entries(view.positions)
    .filter(([symbol, qty]) => counts(symbol, Math.sign(qty)))
    .map(([symbol, qty]): Range => {
      const { low, high } = view.marks[symbol] as Range;
      return { low: worthOf(symbol, qty, low), high: worthOf(symbol, qty, high) };
    });
  const entries = openOrdersIn(view, stored).filter(({ isEntry, symbol, sign }) => isEntry && counts(symbol, sign));
  const touchOf = (order: SentOrder): Range =>
    stored.includes(order) ? exactly(order.touch) : (view.marks[touchKey(order.symbol, order.sign)] as Range);
  return sumOf([...positions, ...entries.map((order) => worthOfOrder(order, touchOf(order)))]);
}

function openOrdersIn({ orders, sent }: View, stored: readonly SentOrder[]): SentOrder[] {
  const unsent = stored.filter(({ id }) => !sent.has(id));
  return [...orders.filter(({ id }) => !unsent.some((order) => order.id === id)), ...unsent];
}

/** How much an order with this sign takes off the position, after the open orders that already do. */
export function reducibleIn(view: View, symbol: string, sign: number, stored: readonly SentOrder[]): Range {
  const alike = openOrdersIn(view, stored).filter((order) => order.symbol === symbol && order.sign === sign);
  const left = (orders: SentOrder[]): number =>
    Math.max(
      0,
      orders.reduce((held, { qty, filled }) => held - (qty - filled), -sign * (view.positions[symbol] ?? 0)),
    );
  return { low: left(alike), high: left(alike.filter(({ fate }) => fate !== "missing")) };
}
