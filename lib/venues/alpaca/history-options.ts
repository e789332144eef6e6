import { z } from "zod";
import { dec, decimalSchema, positiveDecimal, text } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";
import { labelSchema, symbolSchema } from "@/lib/core/names";
import { daySchema, newYorkDayEnd } from "./history-days";

const line = z.object({
  id: labelSchema,
  date: daySchema,
  symbol: z.string().trim().toUpperCase().pipe(symbolSchema),
  qty: decimalSchema.refine((qty) => qty !== "0", "must not be 0"),
});

function fillOf({ id, date, symbol, qty }: z.output<typeof line>, part: string, price: string): HistoryFill {
  const side = dec(qty).gt(0) ? "buy" : "sell";
  // The contracts and the shares that they deliver can share an id.
  const own = `${id}-${part}`;
  return { id: own, orderId: own, at: newYorkDayEnd(date), symbol, side, qty: text(dec(qty).abs()), price, fee: "0" };
}

const ended = line.transform((event): HistoryFill => ({ ...fillOf(event, "contracts", "0"), closes: true }));
const delivered = line.extend({ price: positiveDecimal }).transform((event) => fillOf(event, "shares", event.price));

/** Expiry, exercise and assignment close contracts at 0. The shares that they deliver trade at the strike. */
export const OPTION_EVENTS: ReadonlyMap<string, z.ZodType<HistoryFill>> = new Map<string, z.ZodType<HistoryFill>>([
  ["OPEXP", ended],
  ["OPEXC", ended],
  ["OPASN", ended],
  ["OPTRD", delivered],
]);
