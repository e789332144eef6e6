import { z } from "zod";
import { signOf } from "../action";
import { bpsOf, type Decimal, dec, inBps, nonNegativeDecimal, rounded } from "../decimal";
import { markOf, stepOf, usableQuote } from "../world/figures";
import { bestKnownPosition, exitSideOf, legsOf } from "../world/orders";
import { touchOf, valuationPrice } from "../world/quotes";
import { finding, type KeyDefinitions, type Rules, reason } from "./rule";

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
    advice: "Put the stop on the losing side, within stopRangeBps.",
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
    setStop({ now, mandate }, { symbol, stopLoss }) {
      const position = bestKnownPosition(now, symbol);
      const quote = usableQuote(now, mandate, symbol);
      const price = quote ? touchOf(quote, exitSideOf(position)) : markOf(now, mandate, symbol);
      if (position.abs().lt(stepOf(now, symbol)) || price.eq(0)) return null;

      const distanceTo = (stop: string): Decimal => price.minus(stop).times(position.s);
      const distance = distanceTo(stopLoss);
      const stops = legsOf(now, symbol).filter((leg) => leg.kind === "stopLoss");
      const tightens = stops.length > 0 && stops.every((stop) => distance.lte(distanceTo(stop.price)));
      const most = tightens ? undefined : mandate.stopRangeBps?.[1];
      const passed = distance.gt(0) && (most === undefined || distance.lte(bpsOf(price, most)));
      return finding(passed, rounded(inBps(distance, price)), most !== undefined && distance.gt(0) ? most : "on the losing side");
    },
  },
} satisfies Rules;
