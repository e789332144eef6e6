import type { History, HistoryFill } from "@/lib/core/history/history";
import { type IsoTime, iso } from "@/lib/core/time";

type Row = readonly [signedQty: number, price: number, rest?: Partial<HistoryFill>];

export const minute = (count: number): IsoTime => iso(Date.UTC(2025, 0, 6, 15) + count * 60_000);

/** Fills of ACME, a minute apart. */
export const fillsOf = (...rows: Row[]): HistoryFill[] =>
  rows.map(([qty, price, rest], index) => ({
    id: `fill-${index}`,
    orderId: `order-${index}`,
    at: minute(index),
    symbol: "ACME",
    side: qty > 0 ? "buy" : "sell",
    qty: String(Math.abs(qty)),
    price: String(price),
    fee: "0",
    ...rest,
  }));

export function historyOf(fills: HistoryFill[]): History {
  return { format: "csv", venue: "broker", currency: "USD", fills, repeats: 0, skipped: {} };
}
