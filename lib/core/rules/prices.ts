import { signOf } from "../action";
import { bpsOf, dec, inBps, nonNegativeDecimal, rounded } from "../decimal";
import { usableQuote } from "../world/figures";
import { midOf, touchOf } from "../world/quotes";
import type { World } from "../world/world";
import type { Mandate } from "./index";
import { finding, type KeyDefinitions, ONLY_REDUCE, RETAKE, type Rules, reason } from "./rule";
import type { Finding } from "./types";

/** A hold can wait for minutes, so an approval always has a bound on how far the price may have moved. */
const APPROVAL_PRICE_MOVE_BPS = "100";

export const PRICE_KEYS = {
  maxPriceMoveBps: {
    schema: nonNegativeDecimal.optional(),
    kind: "bps",
    group: "Prices and freshness",
    label: "Price move",
    help: "How far the mid may move, either way, after the snapshot.",
    starter: { value: "100", comment: "Prices: at most 1% from what the agent saw, and at most 1% through the quote." },
  },
  priceCollarBps: {
    schema: nonNegativeDecimal.optional(),
    kind: "bps",
    group: "Prices and freshness",
    label: "Price collar",
    help: "How far a limit price may be through the quote.",
    starter: { value: "100" },
  },
  maxSpreadBps: {
    schema: nonNegativeDecimal.optional(),
    kind: "bps",
    group: "Prices and freshness",
    label: "Spread",
    help: "The widest spread, as a share of the mid, at which an entry is sent.",
    example: () => "50",
    otherWords: "wide bid ask liquidity",
  },
} satisfies KeyDefinitions;

function spreadWithin(world: World, mandate: Mandate, symbol: string): Finding | null {
  const limit = mandate.maxSpreadBps;
  const quote = limit === undefined ? null : usableQuote(world, mandate, symbol);
  if (limit === undefined || !quote) return null;
  const [spread, mid] = [dec(quote.ask).minus(quote.bid), midOf(quote)];
  return finding(spread.lte(bpsOf(mid, limit)), rounded(inBps(spread, mid)), limit);
}

export const spreadIsTooWide = (world: World, mandate: Mandate, symbol: string): boolean =>
  spreadWithin(world, mandate, symbol)?.passed === false;

export const PRICE_RULES = {
  price_moved: {
    ...reason("state", "bps", "Price move since snapshot", "the price moved too far after the snapshot"),
    advice: RETAKE,
    since: 1,
    keys: ["maxPriceMoveBps"],
    needs: ["quotes"],
    entry({ seen, now, mandate, approvedQty }, { symbol }) {
      const limit = mandate.maxPriceMoveBps ?? (approvedQty === undefined ? undefined : APPROVAL_PRICE_MOVE_BPS);
      if (limit === undefined || !seen) return null;
      const [before, after] = [usableQuote(seen.world, seen.mandate, symbol), usableQuote(now, mandate, symbol)];
      if (!before || !after) return null;
      const midSeen = midOf(before);
      const move = midOf(after).minus(midSeen).abs();
      return finding(move.lte(bpsOf(midSeen, limit)), rounded(inBps(move, midSeen)), limit);
    },
  },
  price_collar: {
    ...reason("policy", "bps", "Limit price collar", "the limit price is too far through the quote"),
    advice: "Use a limit price nearer the quote.",
    since: 1,
    keys: ["priceCollarBps"],
    needs: ["limitPrices"],
    entry({ now, mandate }, { symbol, side, limitPrice }) {
      const limit = mandate.priceCollarBps;
      if (limit === undefined || !limitPrice) return null;
      const quote = usableQuote(now, mandate, symbol);
      if (!quote) return null;
      const touch = touchOf(quote, side);
      const through = dec(limitPrice).minus(touch).times(signOf(side));
      return finding(through.lte(bpsOf(touch, limit)), rounded(inBps(through, touch)), limit);
    },
  },
  spread_too_wide: {
    ...reason("policy", "bps", "Spread", "the spread was too wide"),
    advice: `Wait for a narrower spread, then take a new snapshot. ${ONLY_REDUCE}`,
    since: 2,
    keys: ["maxSpreadBps"],
    needs: ["quotes"],
    entry: ({ now, mandate }, { symbol }) => spreadWithin(now, mandate, symbol),
    withholds: ({ world, mandate }, symbol) => spreadIsTooWide(world, mandate, symbol),
  },
} satisfies Rules;
