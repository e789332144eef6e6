import type { Side } from "../action";
import { floorToStep, text } from "../decimal";
import type { Snapshot } from "../messages/decisions";
import { healthOf } from "../policy/health";
import { largestSize, sizeRules } from "../policy/size-rules";
import { distinctSorted, recordOf } from "../records";
import type { Mandate } from "../rules";
import type { PastFacts } from "../rules/types";
import { availableOf, cooldownEnd, equityOf, reducibleQty, stepOf, usableQuote } from "../world/figures";
import { touchOf } from "../world/quotes";
import type { World } from "../world/world";

/** Per symbol and side, the largest market order that the size rules pass. Where entries are withheld, only what reduces. */
export function capacityOf(world: World, mandate: Mandate, past: PastFacts): Snapshot["capacity"] {
  const { halt, dailyLossLatched, drawdownLatched } = world.mandate;
  const accountMayEnter =
    healthOf(world, mandate).accountIsKnown && world.venue.market === "open" && !halt && !dailyLossLatched && !drawdownLatched;
  const funds = { available: availableOf(world, mandate), equity: equityOf(world, mandate) };
  const allowed = new Set(mandate.symbols);

  return recordOf(distinctSorted([...world.market.asked, ...Object.keys(world.portfolio.positions)]), (symbol) => {
    const quote = usableQuote(world, mandate, symbol);
    const mayEnter =
      accountMayEnter && allowed.has(symbol) && !world.venue.instruments[symbol]?.halted && !cooldownEnd(world, mandate, symbol);
    const room = (side: Side): string => {
      if (!quote || !mayEnter) return text(floorToStep(reducibleQty(world, symbol, side), stepOf(world, symbol)));
      const sizing = { world, mandate, symbol, side, price: touchOf(quote, side), past, ...funds };
      return text(largestSize(sizing, sizeRules(sizing)));
    };
    return { buy: room("buy"), sell: room("sell") };
  });
}
