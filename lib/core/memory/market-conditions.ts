import { type IsoTime, msOf } from "../time";
import type { RoundTrip, TradeContext } from "../trade";

/** A symbol's conditions at a time, from what was known by then. Empty if nothing was. */
export type ConditionsAt = (timeMs: number) => TradeContext;
export type MarketConditions = (symbol: string) => Promise<ConditionsAt>;

export const NO_MARKET_CONDITIONS: MarketConditions = async () => () => ({});

/** Fills in what nobody stated. What was stated stands. */
export function filledIn(stated: TradeContext | undefined, time: IsoTime, conditionsAt: ConditionsAt): TradeContext {
  const given = Object.entries(stated ?? {}).filter(([, value]) => value !== undefined);
  return { ...conditionsAt(msOf(time)), ...Object.fromEntries(given) };
}

/** The conditions of a trade are those at its entry, so one with no entry time is left as it is. */
export const withConditions = <Each extends RoundTrip>(trade: Each, conditionsAt: ConditionsAt): Each =>
  trade.openedAt === null ? trade : { ...trade, context: filledIn(trade.context, trade.openedAt, conditionsAt) };
