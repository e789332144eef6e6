import type { DecimalText } from "@/lib/core/decimal";
import type { LogEvent } from "@/lib/core/events/events";
import type { Leg } from "@/lib/core/order";
import type { RawStatement } from "../drivers/driver";
import type { View } from "./view";

// The part of the timeline's view that tells a stop from a target.

type LegPrice = [symbol: string, parent: string | null, leg: Leg["kind"], price: DecimalText | undefined];

const NOTE = `INSERT OR IGNORE INTO leg_prices (account, symbol, parent, leg, price)
  SELECT ?, value ->> 0, value ->> 1, value ->> 2, CAST(value ->> 3 AS real) FROM json_each(?)`;

function note(account: string | null, legs: LegPrice[]): RawStatement[] {
  const known = legs.filter(([, parent, , price]) => parent !== null && price !== undefined);
  return known.length > 0 ? [{ sql: NOTE, args: [account, JSON.stringify(known)] }] : [];
}

const SPLIT = "UPDATE OR IGNORE leg_prices SET price = price / CAST(? AS real) WHERE account = ? AND symbol = ?";

/** A leg can fill before any read has listed it, so what was asked for counts as well as what the venue showed. */
export const LEG_PRICES = {
  "order.placed": ({ account, body }) => {
    const { symbol, clientOrderId, stopLoss, takeProfit } = body.order.payload;
    const legs: LegPrice[] = [
      [symbol, clientOrderId, "stopLoss", stopLoss],
      [symbol, clientOrderId, "takeProfit", takeProfit],
    ];
    return body.sent ? note(account, legs) : [];
  },
  "instruction.given": ({ account, body: { instruction } }) => {
    if (instruction.kind === "cancel_leg") return [];
    const { symbol, clientOrderId, targets = [] } = instruction;
    return note(account, [
      [symbol, clientOrderId, "stopLoss", instruction.kind === "set_stop" ? instruction.stopLoss : undefined],
      ...targets.map(({ price }): LegPrice => [symbol, clientOrderId, "takeProfit", price]),
    ]);
  },
  "book.changed": ({ account, body }) =>
    note(
      account,
      body.legs.map(({ symbol, parentClientOrderId, kind, price }) => [symbol, parentClientOrderId, kind, price]),
    ),
  "split.booked": ({ account, body: { split, rescale } }) =>
    rescale === "nothing" ? [] : [{ sql: SPLIT, args: [split.ratio, account, split.symbol] }],
} satisfies View["projection"];

const NAME_LEG = `UPDATE timeline
  SET kind = iif(leg = 'stopLoss', 'stop_out', 'fill'), type = iif(leg = 'stopLoss', 'stop', 'target')
  FROM (SELECT leg FROM leg_prices WHERE account = ? AND symbol = ? AND parent = ? ORDER BY abs(price - CAST(? AS real)), leg LIMIT 1)
  WHERE seq = ?`;

/** Makes the row of a leg's fill a stop's or a target's. */
export const nameLeg = ({ seq, account, body: { fill } }: LogEvent<"fill.booked">): RawStatement => ({
  sql: NAME_LEG,
  args: [account, fill.symbol, fill.legOf ?? null, fill.price, seq],
});
