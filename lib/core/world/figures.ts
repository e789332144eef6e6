import { type Side, signOf } from "../action";
import { type Decimal, type DecimalText, dec, max, rounded, SMALLEST_STEP, sum, text, ZERO } from "../decimal";
import type { ContractTerms } from "../instruments/margin";
import { value } from "../instruments/value";
import { mapValues } from "../records";
import { DAY_MS, type IsoTime, msOf, plusDays } from "../time";
import type { Quote } from "../venue-read";
import { isFresh, isSane, markIn, valuationPrice } from "./quotes";
import { cutoffOf, type Exposure, type OpenOrder, type World } from "./world";

/** All that these figures read of a mandate. */
export interface TimeLimits {
  maxQuoteAgeSeconds: number;
  flipCooldownDays?: number;
}

/** While the market is closed, an old quote is still the price. */
function currentQuote(world: World, mandate: TimeLimits, symbol: string): Quote | null {
  const quote = world.market.quotes[symbol];
  const stamp = world.stamps.quotes[symbol];
  if (!quote || !stamp) return null;
  return world.venue.market === "closed" || isFresh(stamp.observedAt, cutoffOf(world), mandate.maxQuoteAgeSeconds) ? quote : null;
}

export function usableQuote(world: World, mandate: TimeLimits, symbol: string): Quote | null {
  const quote = currentQuote(world, mandate, symbol);
  return isSane(quote) ? quote : null;
}

/**
 * The venue's mark, else the mid. A position without a usable quote keeps its last mark, and so does one with a wide quote,
 * within the bid and ask.
 */
export function markOf(world: World, mandate: TimeLimits, symbol: string): Decimal {
  const { mark = "0", keepsMark } = world.portfolio.positions[symbol] ?? {};
  return markIn(currentQuote(world, mandate, symbol), keepsMark && mark) ?? dec(mark);
}

/** False where `markOf` has only the last mark to go by. */
const hasPrice = (world: World, mandate: TimeLimits, symbol: string): boolean =>
  markIn(currentQuote(world, mandate, symbol)) !== null;

/** The positions that stand at their last marks, or at cost. */
export const unpricedIn = (world: World, mandate: TimeLimits): string[] =>
  Object.keys(world.portfolio.positions).filter((symbol) => !hasPrice(world, mandate, symbol));

export const heldAtCost = ({ portfolio: { positions } }: World): string[] =>
  Object.keys(positions).filter((symbol) => positions[symbol]?.atCost);

export const contractOf = ({ venue }: World, symbol: string): ContractTerms | undefined =>
  venue.instruments[symbol] ?? venue.remembered?.[symbol];

/** The symbol's own, else the account's. On a cash account, a position is paid for in full. */
export const leverageOf = (world: World, symbol: string): DecimalText =>
  world.venue.leverage === undefined ? "1" : (contractOf(world, symbol)?.leverage ?? world.venue.leverage);

export const positionOf = (world: World, symbol: string): Decimal => dec(world.portfolio.positions[symbol]?.qty ?? 0);
export const quantitiesOf = (world: World): Record<string, DecimalText> => mapValues(world.portfolio.positions, ({ qty }) => qty);
export const stepOf = (world: World, symbol: string): DecimalText => world.venue.instruments[symbol]?.step ?? SMALLEST_STEP;
export const isReconciled = ({ portfolio }: World): boolean => portfolio.readable && portfolio.agreement === "reconciled";
export const unknownOrders = (world: World): OpenOrder[] => world.venue.orders.filter((order) => order.status === "unknown");

/** What an exit took off an unknown entry looks like a position the other way, whose gains and losses are not real. */
export const equityIsKnown = (world: World): boolean =>
  isReconciled(world) && !unknownOrders(world).some(({ symbol }) => world.portfolio.positions[symbol]?.exitAhead);

interface SymbolValue {
  symbol: string;
  worth: Decimal;
}

const totalOf = (values: readonly SymbolValue[]): Decimal => sum(values.map(({ worth }) => worth));

const positionValues = (world: World, mandate: TimeLimits): SymbolValue[] =>
  Object.entries(world.portfolio.positions).map(([symbol, { qty }]) => ({
    symbol,
    worth: value(contractOf(world, symbol), qty, markOf(world, mandate, symbol)),
  }));

export const equityOf = (world: World, mandate: TimeLimits): Decimal =>
  totalOf(positionValues(world, mandate)).plus(world.portfolio.cash);

export const priceOfOpenOrder = (
  world: World,
  mandate: TimeLimits,
  { symbol, side, limitPrice, sentPrice }: OpenOrder,
): Decimal =>
  dec(
    valuationPrice(side, limitPrice, usableQuote(world, mandate, symbol)) ??
      sentPrice ??
      valuationPrice(side, null, world.market.quotes[symbol]) ??
      markOf(world, mandate, symbol),
  );

export interface SidedValue extends SymbolValue {
  side: keyof Exposure;
}

const entryValues = (world: World, mandate: TimeLimits): SidedValue[] =>
  world.venue.orders
    .filter(({ role }) => role === "entry")
    .map((order) => ({
      symbol: order.symbol,
      side: order.side === "buy" ? "long" : "short",
      worth: value(contractOf(world, order.symbol), order.unfilledQty, priceOfOpenOrder(world, mandate, order)),
    }));

/** Each position's absolute value, and each open entry's unfilled value. */
export const sidedExposures = (world: World, mandate: TimeLimits): SidedValue[] => [
  ...positionValues(world, mandate).map(
    ({ symbol, worth }): SidedValue => ({ symbol, side: worth.lt(0) ? "short" : "long", worth: worth.abs() }),
  ),
  ...entryValues(world, mandate),
];

export function exposureBySide(world: World, mandate: TimeLimits): Exposure {
  const values = sidedExposures(world, mandate);
  const on = (side: keyof Exposure): DecimalText => text(totalOf(values.filter((each) => each.side === side)));
  return { long: on("long"), short: on("short") };
}

/** The absolute value of the positions, and the unfilled value of the open entries. */
export const grossExposureOf = (world: World, mandate: TimeLimits): Decimal => totalOf(sidedExposures(world, mandate));

const MARGIN_PLACES = 12;
const ROUND_UP = 3;

/** Cut short, so that a third that does not end never fails an entry which is exactly at the limit. */
export const marginUsedOf = (world: World, mandate: TimeLimits): Decimal =>
  sum(sidedExposures(world, mandate).map(({ symbol, worth }) => worth.div(leverageOf(world, symbol))))
    .round(2 * MARGIN_PLACES, ROUND_UP)
    .round(MARGIN_PLACES);

/**
 * On margin, equity less the margin used. Otherwise cash, less what open entries will spend, less twice the value of shorts:
 * their proceeds are not spendable.
 */
export function availableOf(world: World, mandate: TimeLimits): Decimal {
  if (world.venue.leverage !== undefined) return equityOf(world, mandate).minus(marginUsedOf(world, mandate));
  const shorts = totalOf(positionValues(world, mandate).filter(({ worth }) => worth.lt(0))).abs();
  return dec(world.portfolio.cash)
    .minus(totalOf(entryValues(world, mandate)))
    .minus(shorts.times(2));
}

/** The position as it would be, counted toward this side, if every open order on the side filled. */
export function exposureOf(world: World, symbol: string, side: Side): Decimal {
  const open = world.venue.orders.filter((order) => order.symbol === symbol && order.side === side);
  return sum(open.map((order) => order.unfilledQty)).plus(positionOf(world, symbol).times(signOf(side)));
}

/** How much an order on this side can take off the position, after the open orders that already do. */
export const reducibleQty = (world: World, symbol: string, side: Side): Decimal =>
  max(ZERO, exposureOf(world, symbol, side).neg());

export const daysSince = (world: World, time: IsoTime): DecimalText =>
  rounded(dec(msOf(cutoffOf(world)) - msOf(time)).div(DAY_MS), 5);

/** When the symbol's cooldown ends, or null if it is not in one. */
export function cooldownEnd(world: World, mandate: TimeLimits, symbol: string): IsoTime | null {
  const exitedAt = world.portfolio.exits[symbol];
  if (!exitedAt || mandate.flipCooldownDays === undefined) return null;
  const end = plusDays(exitedAt, mandate.flipCooldownDays);
  return cutoffOf(world) < end ? end : null;
}

export const cooldownsOf = (world: World, mandate: TimeLimits): string[] =>
  Object.keys(world.portfolio.exits)
    .filter((symbol) => cooldownEnd(world, mandate, symbol) !== null)
    .sort();
