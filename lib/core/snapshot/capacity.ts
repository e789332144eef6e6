import type { Side } from "../action";
import { floorToStep, text } from "../decimal";
import type { Snapshot } from "../messages/decisions";
import { allPassed, checksAt, largestSize, sizeLimits } from "../policy/checks";
import { distinctSorted, recordOf } from "../records";
import { type Mandate, rulesWith } from "../rules";
import { type PastFacts, POLICY_VERSION } from "../rules/types";
import { availableOf, equityOf, exposureOf, reducibleQty, stepOf, usableQuote } from "../world/figures";
import { touchOf } from "../world/quotes";
import type { World } from "../world/world";

/** Per symbol and side, the largest market order that the size rules pass. Where entries are withheld, only what reduces. */
export function capacityOf(world: World, mandate: Mandate, past: PastFacts): Snapshot["capacity"] {
  const policyVersion = POLICY_VERSION;
  const state = { world, mandate, policyVersion };
  const accountIsKnown = allPassed(checksAt("account", state));
  const withholding = rulesWith("withholds");
  const [available, equity] = [availableOf(world, mandate), equityOf(world, mandate)];

  return recordOf(distinctSorted([...world.market.asked, ...Object.keys(world.portfolio.positions)]), (symbol) => {
    const quote = usableQuote(world, mandate, symbol);
    const mayEnter = accountIsKnown && !withholding.some(({ rule }) => rule.withholds?.(state, symbol));
    const room = (side: Side): string => {
      if (!quote || !mayEnter) return text(floorToStep(reducibleQty(world, symbol, side), stepOf(world, symbol)));
      const [price, exposure] = [touchOf(quote, side), exposureOf(world, symbol, side)];
      const sizing = { world, mandate, policyVersion, symbol, side, price, exposure, available, equity, past };
      return text(largestSize(sizing, sizeLimits(sizing)));
    };
    return { buy: room("buy"), sell: room("sell") };
  });
}
