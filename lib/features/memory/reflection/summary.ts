import { type DecimalText, dec } from "@/lib/core/decimal";
import type { Trade } from "@/lib/core/trade";
import { type TradeFacts, tradeTotalsOf } from "@/lib/features/history";

export type ReflectedTrade = TradeFacts & Pick<Trade, "strategy" | "confidence">;

export interface PeriodSummary {
  trades: number;
  wins: number;
  net: DecimalText;
  longestLosingStreak: number;
}

export const lost = ({ net }: ReflectedTrade): boolean => dec(net).lt(0);
export const won = ({ net }: ReflectedTrade): boolean => dec(net).gt(0);

/** Of trades in the order in which they closed. */
export function summaryOf(trades: readonly ReflectedTrade[]): PeriodSummary {
  let streak = 0;
  let longestLosingStreak = 0;
  for (const trade of trades) {
    streak = lost(trade) ? streak + 1 : 0;
    longestLosingStreak = Math.max(longestLosingStreak, streak);
  }
  return { ...tradeTotalsOf(trades), wins: trades.filter(won).length, longestLosingStreak };
}
