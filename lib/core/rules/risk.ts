import { type Side, signOf } from "../action";
import { bpsOf, type Decimal, type DecimalText, dec, max, nonNegativeDecimal, rounded, text, ZERO } from "../decimal";
import { value } from "../instruments/value";
import { contractOf, usableQuote } from "../world/figures";
import { touchOf } from "../world/quotes";
import { entryStakes, positionStakes, riskAtStops, riskOf } from "../world/stop-risk";
import type { Mandate } from "./index";
import { limitOf, someSymbolSets } from "./per-symbol";
import { finding, isAbove, type KeyDefinitions, type Rules, reason, type SizeLimit, type Sizing } from "./rule";
import { fullestOf, symbolsInUse } from "./size";
import { loosens } from "./stops";

export const RISK_KEYS = {
  maxPositionRisk: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Losses and stops",
    label: "Risk at the stops",
    help: "The most that one symbol may lose at its stops, counting open entries. What has no stop counts at its whole value.",
    example: () => "100",
    otherWords: "stop loss trade",
  },
} satisfies KeyDefinitions;

/** `capacity` has no order to take a stop from. It assumes the riskiest that the mandate lets through, which may be none. */
export function farthestStop({ requireStop, stopRangeBps }: Mandate, side: Side, price: Decimal): DecimalText | undefined {
  if (!requireStop || !stopRangeBps) return undefined;
  return text(max(ZERO, price.minus(bpsOf(price, stopRangeBps[1]).times(signOf(side)))));
}

/** Its limit price is short of the quote. */
function wouldRest({ world, mandate, symbol, side, unitValue }: Sizing): boolean {
  const quote = usableQuote(world, mandate, symbol);
  return !!quote && value(contractOf(world, symbol), 1, touchOf(quote, side)).minus(unitValue).times(signOf(side)).gt(0);
}

function riskLimit(sizing: Sizing): SizeLimit | null {
  const { world, mandate, symbol, side, unitValue, exposure, stopLoss } = sizing;
  const limit = limitOf(mandate, symbol, "maxPositionRisk");
  if (limit === undefined) return null;
  const atStop = stopLoss === undefined ? null : value(contractOf(world, symbol), 1, stopLoss);
  const unitRisk = atStop ? unitValue.minus(atStop).times(signOf(side)) : unitValue;
  // Such a stop is not on the losing side, which stop_out_of_range rejects.
  if (unitRisk.lte(0)) return null;
  // An order that passes through zero ends the position, and its risk with it. While it rests, the position can still be stopped out.
  const kept = positionStakes(world, mandate, symbol).filter(({ sign }) => sign === signOf(side) || wouldRest(sizing));
  const before = riskOf(world, symbol, [...kept, ...entryStakes(world, mandate, symbol)]);
  const closing = max(ZERO, exposure.neg());
  return {
    room: max(ZERO, dec(limit).minus(before)).div(unitRisk).plus(closing),
    actual: (qty) => max(ZERO, qty.minus(closing)).times(unitRisk).plus(before),
    limit,
  };
}

export const RISK_RULES = {
  position_risk: {
    ...reason("policy", "money", "Risk at the stops", "the symbol would lose more than its limit at its stops"),
    advice: "Use a nearer stop or a smaller quantity. What has no stop counts at its whole value.",
    since: 2,
    keys: ["maxPositionRisk"],
    needs: ["stops"],
    positionSize: riskLimit,
    setStop({ now, mandate }, action) {
      const limit = limitOf(mandate, action.symbol, "maxPositionRisk");
      if (limit === undefined || !loosens(now, action)) return null;
      const risk = riskAtStops(now, mandate, action.symbol, action.stopLoss);
      return finding(risk.lte(limit), risk, limit);
    },
    meter: {
      name: "positionRisk",
      column: 8,
      optional: true,
      read({ world, mandate }) {
        if (mandate.maxPositionRisk === undefined && !someSymbolSets(mandate, "maxPositionRisk")) return null;
        const use = (symbol: string) => ({
          actual: world.portfolio.readable ? rounded(riskAtStops(world, mandate, symbol)) : null,
          limit: limitOf(mandate, symbol, "maxPositionRisk") ?? null,
        });
        const idle = { actual: world.portfolio.readable ? "0" : null, limit: mandate.maxPositionRisk ?? null };
        return fullestOf(symbolsInUse(world, mandate).map(use)) ?? idle;
      },
    },
    warnings: ({ maxPositionRisk, maxPositionNotional, allowShort }) => [
      isAbove(maxPositionRisk, maxPositionNotional) &&
        !allowShort &&
        "maxPositionRisk is above maxPositionNotional, which is all that a new position can lose.",
    ],
  },
} satisfies Rules;
