import { dec, rounded } from "../decimal";
import type { Check, PolicyInput } from "../rules/types";
import { DAY_MS, type IsoTime, msOf, plusDays } from "../time";
import { positionOf, usableQuote } from "../world/figures";
import { touchOf } from "../world/quotes";
import { cutoffOf } from "../world/world";
import { check } from "./checks";

export const daysBetween = (from: IsoTime, to: IsoTime): string => rounded(dec(msOf(to) - msOf(from)).div(DAY_MS), 5);

function waiverOf({ now, mandate, byOperator }: PolicyInput, symbol: string): string | null {
  if (byOperator) return "an operator asked";
  if (now.mandate.halt) return "the account is halted";
  if (now.mandate.dailyLossLatched || now.mandate.drawdownLatched) return "a loss limit was passed";
  const quote = usableQuote(now, mandate, symbol);
  if (!quote) return "there is no usable quote";

  const cost = now.portfolio.positions[symbol]?.avgCost;
  if (mandate.stopLossOverridePct === undefined || cost === undefined) return null;
  const long = positionOf(now, symbol).gt(0);
  const lossPerUnit = dec(cost)
    .minus(touchOf(quote, long ? "sell" : "buy"))
    .times(long ? 1 : -1);
  const lostEnough = lossPerUnit.times(100).gte(dec(cost).times(mandate.stopLossOverridePct));
  return lostEnough ? `the loss is at least ${mandate.stopLossOverridePct}%` : null;
}

/** A position whose start is not known has no holding period. */
export function minHoldChecks(input: PolicyInput, symbol: string): Check[] {
  const days = input.mandate.minHoldDays;
  const since = input.now.portfolio.holdings[symbol];
  if (days === undefined || !since) return [];
  const now = cutoffOf(input.now);
  const served = plusDays(since, days) <= now;
  const waiver = served ? null : waiverOf(input, symbol);
  return [check("min_hold", served || waiver !== null, waiver ? `waived: ${waiver}` : daysBetween(since, now), days)];
}
