import { dec, text } from "@/lib/core/decimal";
import { isMap } from "../match";

const AMOUNT_KEY =
  /^(bid|ask|cash|qty|price|notional|stopLoss|takeProfit|mark|avgCost)$|(Price|Notional|Qty|Equity|Size|DailyLoss|Drawdown)$/;
const DECIMAL = /^-?\d+(\.\d+)?$/;

/** Every price, quantity and sum of money in a value, without its sign. Zero says nothing, and is left out. */
export function amountsIn(value: unknown, isAmount = false): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => amountsIn(item));
  if (isMap(value)) {
    return Object.entries(value).flatMap(([key, part]) =>
      amountsIn(part, isAmount || key === "positions" || AMOUNT_KEY.test(key)),
    );
  }
  return isAmount && typeof value === "string" && DECIMAL.test(value) && !dec(value).eq(0) ? [text(dec(value).abs())] : [];
}
