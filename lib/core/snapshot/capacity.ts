import type { Side } from "../action";
import { floorToStep, text } from "../decimal";
import { value } from "../instruments/value";
import type { Snapshot } from "../messages/decisions";
import { allPassed, checksAt, largestSize, sizeLimits } from "../policy/checks";
import { distinctSorted, recordOf } from "../records";
import { type Mandate, rulesWith } from "../rules";
import { farthestStop } from "../rules/risk";
import { type PastFacts, POLICY_VERSION } from "../rules/types";
import {
  availableOf,
  contractOf,
  equityOf,
  exposureOf,
  grossExposureOf,
  reducibleQty,
  stepOf,
  usableQuote,
} from "../world/figures";
import { smallestEntry } from "../world/orders";
import { touchOf } from "../world/quotes";
import type { World } from "../world/world";

/** Per symbol and side, the largest market order that the size rules pass. Where entries are withheld, only what reduces. */
export function capacityOf(world: World, mandate: Mandate, past: PastFacts): Snapshot["capacity"] {
  const policyVersion = POLICY_VERSION;
  const state = { world, mandate, policyVersion };
  const accountIsKnown = allPassed(checksAt("account", state));
  const withholding = rulesWith("withholds");
  const account = {
    available: availableOf(world, mandate),
    equity: equityOf(world, mandate),
    grossExposure: grossExposureOf(world, mandate),
  };

  return recordOf(distinctSorted([...world.market.asked, ...Object.keys(world.portfolio.positions)]), (symbol) => {
    const quote = usableQuote(world, mandate, symbol);
    const step = stepOf(world, symbol);
    const room = (side: Side): string => {
      const reducible = floorToStep(reducibleQty(world, symbol, side), step);
      const mayEnter = accountIsKnown && !withholding.some(({ rule }) => rule.withholds?.(state, symbol, side));
      if (!quote || !mayEnter) return text(reducible);
      const price = touchOf(quote, side);
      const [unitValue, exposure] = [value(contractOf(world, symbol), 1, price), exposureOf(world, symbol, side)];
      const sizing = {
        ...state,
        ...account,
        symbol,
        side,
        unitValue,
        exposure,
        past,
        stopLoss: farthestStop(mandate, side, price),
      };
      const largest = largestSize(sizing, sizeLimits(sizing));
      return text(smallestEntry(world, symbol, price, step)?.gt(largest) ? reducible : largest);
    };
    return { buy: room("buy"), sell: room("sell") };
  });
}
