import { z } from "zod";
import { type ActionOf, signOf } from "../action";
import { bpsOf, type Decimal, type DecimalText, dec, inBps, nonNegativeDecimal, rounded, ZERO } from "../decimal";
import { stopsAmong } from "../order";
import { markOf, reducibleQty, stepOf, type TimeLimits, usableQuote } from "../world/figures";
import { afterEntry, marginIn } from "../world/margin";
import { bestKnownPosition, exitSideOf, legsOf } from "../world/orders";
import { touchOf, valuationPrice } from "../world/quotes";
import type { World } from "../world/world";
import { hasGroupLoss } from "./groups";
import { finding, type KeyDefinitions, type Rules, reason } from "./rule";
import type { Finding, PolicyInput } from "./types";

export const STOP_KEYS = {
  requireStop: {
    schema: z.boolean().default(false),
    kind: "switch",
    group: "Losses and stops",
    label: "Require a stop",
    help: "Whether every entry needs a stop loss.",
    starter: { value: "true", comment: "Every entry needs a stop, 0.1% to 5% away." },
    otherWords: "loss required",
  },
  stopRangeBps: {
    schema: z
      .tuple([nonNegativeDecimal, nonNegativeDecimal], "expected a minimum and a maximum, such as [10, 500]")
      .refine(([least, most]) => dec(least).lte(most), {
        error: "the minimum is above the maximum",
        when: ({ issues }) => issues.length === 0,
      })
      .optional(),
    kind: "bps",
    group: "Losses and stops",
    label: "Stop distance",
    help: "The least and most distance of a stop on the losing side, in basis points.",
    parts: { labels: { 0: "Nearest stop", 1: "Farthest stop" }, joiner: " to " },
    starter: { value: "[10, 500]" },
    otherWords: "loss distance",
  },
} satisfies KeyDefinitions;

/** A stop that is on its way, or off for a while, counts as standing. Otherwise the gap would be a way to loosen it. */
const stopPricesOf = (world: World, symbol: string): DecimalText[] => [
  ...stopsAmong(legsOf(world, symbol)).map(({ price }) => price),
  ...(world.venue.owedStops?.[symbol] ?? []),
];

export function loosens(world: World, { symbol, stopLoss }: ActionOf<"set_stop">): boolean {
  const position = bestKnownPosition(world, symbol);
  if (position.abs().lt(stepOf(world, symbol))) return false;
  return stopPricesOf(world, symbol).some((price) => dec(price).minus(stopLoss).times(position.s).gt(0));
}

/** A stop beyond the liquidation price would never fire. `sign` is the position's. Null where the stop comes first. */
function beyondLiquidation(
  world: World,
  mandate: TimeLimits,
  symbol: string,
  stopLoss: DecimalText,
  sign: number,
): Finding | null {
  const margin = marginIn(world, mandate);
  if (!margin) return null;
  const price = margin.liquidationPrices[symbol];
  // Without a price, either none liquidates the position or every one does.
  const isBeyond = price ? dec(price).minus(stopLoss).times(sign).gt(0) : margin.equity.lt(margin.maintenance);
  const limit = price ? `the liquidation price of ${dec(price).prec(8, 1)}` : "the liquidation price";
  return isBeyond ? finding(false, `a stop at ${stopLoss}`, limit) : null;
}

function stopInRange({ now, mandate, policyVersion }: PolicyInput, action: ActionOf<"set_stop">): Finding | null {
  const { symbol, stopLoss } = action;
  const position = bestKnownPosition(now, symbol);
  const quote = usableQuote(now, mandate, symbol);
  const price = quote ? touchOf(quote, exitSideOf(position)) : markOf(now, mandate, symbol);
  if (position.abs().lt(stepOf(now, symbol)) || price.eq(0)) return null;

  const distanceFrom = (from: Decimal): Decimal => from.minus(stopLoss).times(position.s);
  const bpsFrom = (from: Decimal): string => rounded(inBps(distanceFrom(from), from));
  const isLoosening = loosens(now, action);
  // A first stop, or a tighter one, is better than none wherever it is.
  const beyond = isLoosening && beyondLiquidation(now, mandate, symbol, stopLoss, position.s);
  if (beyond) return beyond;
  const tightens = !isLoosening && stopPricesOf(now, symbol).length > 0;
  const most = tightens ? undefined : mandate.stopRangeBps?.[1];
  const losingSide = distanceFrom(price).gt(0);
  if (most === undefined || !losingSide) return finding(losingSide, bpsFrom(price), "on the losing side");

  // Measured from the price alone, a stop could be walked down behind a falling market for ever.
  const held = now.portfolio.positions[symbol];
  const cost = policyVersion >= 2 && isLoosening && held && position.times(held.qty).gt(0) ? dec(held.avgCost) : ZERO;
  const tooFarFrom = [price, cost].find((from) => from.gt(0) && distanceFrom(from).gt(bpsOf(from, most)));
  return finding(!tooFarFrom, bpsFrom(tooFarFrom ?? price), most);
}

export const STOP_RULES = {
  stop_required: {
    ...reason("policy", "text", "Stop attached", "it has no stop loss"),
    advice: "Add a stopLoss.",
    since: 1,
    keys: ["requireStop"],
    needs: ["stops"],
    entry: ({ mandate }, { stopLoss }) => (mandate.requireStop ? finding(!!stopLoss, stopLoss ?? "none", "required") : null),
    warnings({ requireStop, symbols }, listed) {
      const without = symbols.filter((symbol) => requireStop && listed?.[symbol]?.legs === "none").slice(0, 10);
      return [
        without.length > 0 && `The venue takes no stop on ${without.join(", ")}, so requireStop refuses every entry there.`,
      ];
    },
  },
  stop_out_of_range: {
    ...reason("policy", "bps", "Stop distance", "the stop is on the wrong side or outside the allowed range"),
    advice:
      "Put the stop on the losing side, within stopRangeBps of the price and, to loosen one, of the average cost too. On margin, it must come before the liquidation price.",
    since: 1,
    keys: ["requireStop", "stopRangeBps"],
    needs: ["stops"],
    entry({ now, mandate }, { symbol, side, limitPrice, stopLoss }) {
      if (!stopLoss) return null;
      const quote = usableQuote(now, mandate, symbol);
      const price = valuationPrice(side, limitPrice, quote);
      if (!price) return null;

      const distanceFrom = (from: Decimal): Decimal => from.minus(stopLoss).times(signOf(side));
      const distance = distanceFrom(price);
      // A limit through the quote fills at the quote, so the stop must be on the losing side of that too.
      const losingSide = distance.gt(0) && (!quote || distanceFrom(touchOf(quote, side)).gt(0));
      const range = mandate.stopRangeBps;
      const inRange = !range || (distance.gte(bpsOf(price, range[0])) && distance.lte(bpsOf(price, range[1])));
      const limit = range && losingSide ? `${range[0]} to ${range[1]}` : "on the losing side";
      return finding(losingSide && inRange, rounded(inBps(distance, price)), limit);
    },
    filledEntry({ now, mandate }, { order: { symbol, side, stopLoss }, qty, price }) {
      if (!stopLoss || now.venue.leverage === undefined || qty.lte(reducibleQty(now, symbol, side))) return null;
      return beyondLiquidation(afterEntry(now, mandate, { symbol, side, qty, price }), mandate, symbol, stopLoss, signOf(side));
    },
    setStop: stopInRange,
  },
  stop_loosened: {
    ...reason("policy", "text", "Stop not loosened", "it would loosen a stop while entries are stopped"),
    advice: "Leave the stop, tighten it, or close the position.",
    since: 2,
    keys: [],
    needs: [],
    setStop(input, action) {
      if (!loosens(input.now, action) || stopInRange(input, action)?.passed === false) return null;
      const { halt, dailyLossLatched, drawdownLatched } = input.now.mandate;
      const inGroup = hasGroupLoss(input.now, "dailyLoss") || hasGroupLoss(input.now, "drawdown");
      const state = halt ? "halted" : dailyLossLatched || drawdownLatched || inGroup ? "past a loss limit" : "running";
      return finding(state === "running", state, "running");
    },
  },
} satisfies Rules;
