import { type DecimalText, text, ZERO } from "@/lib/core/decimal";
import type { TradeFacts } from "./marked-trades";

/** So many trades of one currency, and what they made together. */
export interface Tally {
  trades: number;
  net: DecimalText;
}

export function tallyOf(trades: readonly TradeFacts[]): Tally {
  return { trades: trades.length, net: text(trades.reduce((total, { net }) => total.plus(net), ZERO)) };
}
