import { z } from "zod";
import { SIDES } from "../action";
import {
  bpsOf,
  type Decimal,
  type DecimalText,
  dec,
  max,
  median,
  nonNegativeDecimal,
  positiveDecimal,
  rounded,
  text,
  ZERO,
} from "../decimal";
import { value } from "../instruments/value";
import { contractOf, exposureOf, leverageOf, reducibleQty } from "../world/figures";
import { smallestEntry } from "../world/orders";
import type { World } from "../world/world";
import { limitOf, someSymbolSets, type WithSymbolLimits } from "./per-symbol";
import {
  count,
  finding,
  isAbove,
  type KeyDefinitions,
  type LimitUse,
  type MeterInput,
  type Rules,
  reason,
  type SizeLimit,
  type Sizing,
} from "./rule";

// The rules that a smaller entry can pass. They give the snapshot's capacity, and `onBreach: resize` cuts an entry to fit them.

const BREACH_CHOICES = ["reject", "resize"] as const;
export const SMALLER = "The snapshot's capacity gives the largest size that passes.";

export const SIZE_KEYS = {
  onBreach: {
    schema: z.enum(BREACH_CHOICES).default("reject"),
    kind: "choice",
    choices: BREACH_CHOICES,
    group: "Size",
    label: "When too large",
    help: "What happens to an entry that breaks a size rule.",
    starter: { value: "reject", comment: 'Size. With "resize" in place of "reject", an entry that is too large is cut to fit.' },
    otherWords: "resize",
  },
  allowShort: {
    schema: z.boolean().default(false),
    kind: "switch",
    group: "Scope",
    label: "Allow shorts",
    help: "Whether a sale may open a short position.",
    otherWords: "no selling long",
  },
  maxOrderNotional: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Size",
    label: "Order value",
    help: "The most that one entry may be worth.",
    starter: { value: "1000" },
    otherWords: "value",
  },
  maxPositionQty: {
    schema: nonNegativeDecimal.optional(),
    kind: "qty",
    group: "Size",
    label: "Position quantity",
    help: "The largest quantity per symbol, counting open orders.",
    otherWords: "quantity share",
  },
  maxPositionNotional: {
    schema: nonNegativeDecimal.optional(),
    kind: "money",
    group: "Size",
    label: "Position value",
    help: "The largest value per symbol, counting open orders.",
    starter: { value: "5000" },
    otherWords: "value exposure",
  },
  maxConcentrationPct: {
    schema: nonNegativeDecimal.optional(),
    kind: "percent",
    group: "Size",
    label: "Concentration",
    help: "One position's largest share of equity, in percent.",
  },
  maxSizeAfterLosses: {
    schema: z
      .strictObject(
        { losses: count.refine((losses) => losses >= 1, "must be at least 1"), multiple: positiveDecimal },
        "expected two figures, such as {losses: 3, multiple: 1}",
      )
      .optional(),
    kind: "count",
    group: "Size",
    label: "Size after losses",
    help: "After that many losing trades in a row, a position may be worth at most this multiple of the median trade.",
    parts: { labels: { losses: "Losses in a row", multiple: "Multiple of median" }, joiner: " losses, × " },
  },
} satisfies KeyDefinitions;

export const positionWorthAtMost = ({ exposure, unitValue }: Sizing, limit: Decimal): SizeLimit => ({
  room: limit.div(unitValue).minus(exposure),
  actual: (qty) => exposure.plus(qty).times(unitValue),
  limit,
});

/** With no quote at hand, a symbol's price is its last mark, else the highest of its open orders'. Null if it has neither. */
function lastPriceOf({ portfolio, venue }: World, symbol: string): Decimal | null {
  const mark = portfolio.positions[symbol]?.mark;
  if (mark !== undefined) return dec(mark);
  const prices = venue.orders.flatMap((order) => (order.symbol === symbol && (order.sentPrice ?? order.limitPrice)) || []);
  return prices.length > 0 ? prices.map(dec).reduce(max) : null;
}

/** Those that are held or on order, and then those with limits of their own, so that a flat account still shows one. */
export const symbolsInUse = ({ portfolio, venue }: World, { perSymbol = {} }: WithSymbolLimits): string[] => [
  ...new Set([...Object.keys(portfolio.positions), ...venue.orders.map(({ symbol }) => symbol), ...Object.keys(perSymbol)]),
];

/** Of those that have a limit, the one that uses most of it. An unknown figure may be that one, so it comes first. */
export function fullestOf(uses: readonly LimitUse[]): LimitUse | undefined {
  const shareOf = ({ actual, limit }: LimitUse): number =>
    actual === null ? Number.POSITIVE_INFINITY : dec(actual).lte(0) ? 0 : Number(actual) / Number(limit);
  return uses.filter(({ limit }) => limit !== null).toSorted((a, b) => shareOf(b) - shareOf(a) || 0)[0];
}

/** The larger side's exposure. Null where its value is not known. */
export function sizeOf(world: World, symbol: string, unit: "qty" | "money"): Decimal | null {
  const qty = SIDES.map((side) => exposureOf(world, symbol, side)).reduce(max);
  if (unit === "qty" || qty.eq(0)) return qty;
  const price = lastPriceOf(world, symbol);
  return price && value(contractOf(world, symbol), qty, price);
}

function largestOf(world: World, symbols: string[], unit: "qty" | "money", limit: DecimalText | undefined): LimitUse {
  const sizes = symbols.map((symbol) => sizeOf(world, symbol, unit));
  const largest = world.portfolio.readable && sizes.every((size) => size !== null) ? sizes.reduce(max, ZERO) : null;
  return { unit, actual: largest && (unit === "qty" ? text(largest) : rounded(largest)), limit: limit ?? null };
}

/**
 * The largest exposure on either side of any symbol: by value, unless the mandate limits only the quantity. Where symbols have
 * limits of their own, it is the one that is nearest to its limit.
 */
function largestPosition({ world, mandate }: MeterInput): LimitUse {
  const { maxPositionNotional, maxPositionQty } = mandate;
  const symbols = symbolsInUse(world, mandate);
  if (someSymbolSets(mandate, "maxPositionNotional") || someSymbolSets(mandate, "maxPositionQty")) {
    const uses = symbols.flatMap((symbol) => [
      largestOf(world, [symbol], "money", limitOf(mandate, symbol, "maxPositionNotional")),
      largestOf(world, [symbol], "qty", limitOf(mandate, symbol, "maxPositionQty")),
    ]);
    const fullest = fullestOf(uses);
    // While no limited symbol is held, the largest of the others says more than a zero.
    if (fullest && (fullest.actual !== "0" || uses.every(({ actual }) => actual === "0"))) return fullest;
  }
  const unit = maxPositionNotional === undefined && maxPositionQty !== undefined ? "qty" : "money";
  return largestOf(world, symbols, unit, maxPositionNotional ?? maxPositionQty);
}

export const SIZE_RULES = {
  order_notional: {
    ...reason("policy", "money", "Order value", "the order is worth more than the limit"),
    advice: SMALLER,
    since: 1,
    keys: ["maxOrderNotional"],
    needs: ["lotValues"],
    orderSize({ mandate, symbol, unitValue }) {
      const limit = limitOf(mandate, symbol, "maxOrderNotional");
      return limit === undefined ? null : { room: dec(limit).div(unitValue), actual: (qty) => qty.times(unitValue), limit };
    },
    warnings: ({ maxOrderNotional, maxPositionNotional, allowShort }) => [
      isAbove(maxOrderNotional, maxPositionNotional) &&
        !allowShort &&
        "maxOrderNotional is above maxPositionNotional, which always refuses first.",
    ],
  },
  position_quantity: {
    ...reason("policy", "qty", "Position quantity", "the position would pass its quantity limit"),
    advice: SMALLER,
    since: 1,
    keys: ["maxPositionQty"],
    needs: [],
    positionSize({ mandate, symbol, exposure }) {
      const limit = limitOf(mandate, symbol, "maxPositionQty");
      return limit === undefined ? null : { room: dec(limit).minus(exposure), actual: (qty) => exposure.plus(qty), limit };
    },
  },
  position_notional: {
    ...reason("policy", "money", "Position value", "the position would pass its value limit"),
    advice: SMALLER,
    since: 1,
    keys: ["maxPositionNotional"],
    needs: ["lotValues"],
    positionSize(sizing) {
      const limit = limitOf(sizing.mandate, sizing.symbol, "maxPositionNotional");
      return limit === undefined ? null : positionWorthAtMost(sizing, dec(limit));
    },
    meter: { name: "largestPosition", label: "Largest position", column: 4, read: largestPosition },
  },
  concentration: {
    ...reason("policy", "percent", "Share of equity", "the position would be too large a share of equity"),
    advice: SMALLER,
    since: 1,
    keys: ["maxConcentrationPct"],
    needs: ["cash", "lotValues"],
    positionSize(sizing) {
      const { mandate, symbol, equity, exposure, unitValue } = sizing;
      const limit = limitOf(mandate, symbol, "maxConcentrationPct");
      if (limit === undefined) return null;
      return {
        room: positionWorthAtMost(sizing, max(ZERO, equity).times(limit).times("0.01")).room,
        actual: (qty) => (equity.gt(0) ? rounded(exposure.plus(qty).times(unitValue).times(100).div(equity), 4) : "no equity"),
        limit,
      };
    },
    warnings: ({ maxConcentrationPct, allowShort, maxLeverage }) => [
      isAbove(maxConcentrationPct, "100") &&
        !allowShort &&
        !isAbove(maxLeverage, "1") &&
        "maxConcentrationPct is above 100, which a position bought with cash cannot reach.",
    ],
  },
  insufficient_capital: {
    ...reason("policy", "money", "Capital needed", "there is not enough capital available"),
    advice: SMALLER,
    since: 1,
    keys: [],
    needs: ["cash", "lotValues"],
    // Only the part that opens a position needs capital, a short as much as a buy. The fee is on the whole.
    positionSize({ world, symbol, unitValue, exposure, available }) {
      const closing = max(ZERO, exposure.neg());
      const feePerUnit = bpsOf(unitValue, world.venue.feeBps);
      const leverage = leverageOf(world, symbol);
      const marginFor = (worth: Decimal): Decimal => (world.venue.leverage === undefined ? worth : worth.div(leverage).round(12));
      return {
        room: max(
          available
            .times(leverage)
            .plus(closing.times(unitValue))
            .div(unitValue.plus(feePerUnit.times(leverage))),
          closing,
        ),
        actual: (qty) => marginFor(max(ZERO, qty.minus(closing)).times(unitValue)).plus(qty.times(feePerUnit)),
        limit: available,
      };
    },
  },
  short_not_allowed: {
    ...reason("mandate", "qty", "No short position", "it would open a short position"),
    advice: "Sell no more than is held, or use close.",
    since: 1,
    keys: ["allowShort"],
    needs: [],
    positionSize: ({ mandate, side, exposure }) =>
      side === "buy" || mandate.allowShort
        ? null
        : { room: exposure.neg(), actual: (qty) => max(ZERO, exposure.plus(qty)), limit: "0" },
  },
  exit_overtaken: {
    ...reason("state", "qty", "Still an exit", "less is left to exit than in the snapshot seen"),
    advice: "Take a new snapshot, or use close, which never sells more than is held.",
    since: 2,
    keys: [],
    needs: [],
    positionSize({ mandate, side, exposure, wasReducing }) {
      // There, short_not_allowed stops it already.
      if (!wasReducing || (side === "sell" && !mandate.allowShort)) return null;
      const room = max(ZERO, exposure.neg());
      return { room, actual: (qty) => qty, limit: room };
    },
  },
  size_after_losses: {
    ...reason("policy", "money", "Size after losses", "the position is too large after a losing streak"),
    advice: SMALLER,
    since: 1,
    keys: ["maxSizeAfterLosses"],
    needs: [],
    async facts(past, world, { maxSizeAfterLosses: limit }) {
      if (!limit || world.portfolio.losingStreak < limit.losses) return {};
      const size = median((await past.tradeSizes()).map(dec));
      return size ? { medianTradeSize: text(size) } : {};
    },
    positionSize(sizing) {
      const { world, mandate, past } = sizing;
      const limit = mandate.maxSizeAfterLosses;
      if (!limit || world.portfolio.losingStreak < limit.losses || past.medianTradeSize === undefined) return null;
      return positionWorthAtMost(sizing, dec(past.medianTradeSize).times(limit.multiple));
    },
  },
  below_minimum: {
    ...reason("policy", "qty", "Smallest order", "it is smaller than the smallest order that the venue takes"),
    advice: "Send a larger order, if the snapshot's capacity has room for one.",
    since: 1,
    keys: [],
    needs: [],
    sizedEntry({ now }, { order, qty, price, step, wasCut }) {
      const exits = qty.gt(0) && qty.lte(reducibleQty(now, order.symbol, order.side));
      const smallest = exits ? null : smallestEntry(now, order.symbol, price, step);
      if (smallest) return finding(qty.gte(smallest), qty, smallest);
      return wasCut || order.notional !== undefined ? finding(qty.gte(step), qty, step) : null;
    },
  },
} satisfies Rules;
