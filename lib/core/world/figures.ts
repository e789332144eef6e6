import { type Side, signOf } from "../action";
import { type Decimal, type DecimalText, dec, max, min, rounded, SMALLEST_STEP, sum, ZERO } from "../decimal";
import { mapValues } from "../records";
import { DAY_MS, type IsoTime, msOf, plusDays } from "../time";
import type { Quote } from "../venue-read";
import { isFresh, isSane, midOf, valuationPrice } from "./quotes";
import { cutoffOf, type OpenOrder, type World } from "./world";

/** All that these figures read of a mandate. */
interface TimeLimits {
  maxQuoteAgeSeconds: number;
  flipCooldownDays?: number;
}

/** While the market is closed, an old quote is still the price. */
export function usableQuote(world: World, mandate: TimeLimits, symbol: string): Quote | null {
  const quote = world.market.quotes[symbol];
  const stamp = world.stamps.quotes[symbol];
  if (!isSane(quote) || !stamp) return null;
  return world.venue.market === "closed" || isFresh(stamp.observedAt, cutoffOf(world), mandate.maxQuoteAgeSeconds) ? quote : null;
}

/** The mid. A position without a usable quote keeps its last mark, and so does one with a wide quote, within the bid and ask. */
export function markOf(world: World, mandate: TimeLimits, symbol: string): Decimal {
  const quote = usableQuote(world, mandate, symbol);
  const { mark = 0, keepsMark } = world.portfolio.positions[symbol] ?? {};
  if (!quote) return dec(mark);
  return keepsMark ? min(max(dec(mark), dec(quote.bid)), dec(quote.ask)) : midOf(quote);
}

export const positionOf = (world: World, symbol: string): Decimal => dec(world.portfolio.positions[symbol]?.qty ?? 0);
export const quantitiesOf = (world: World): Record<string, DecimalText> => mapValues(world.portfolio.positions, ({ qty }) => qty);
export const stepOf = (world: World, symbol: string): DecimalText => world.venue.instruments[symbol]?.step ?? SMALLEST_STEP;
export const isReconciled = ({ portfolio }: World): boolean => portfolio.readable && portfolio.agreement === "reconciled";
export const unknownOrders = (world: World): OpenOrder[] => world.venue.orders.filter((order) => order.status === "unknown");

/** What an exit took off an unknown entry looks like a position the other way, whose gains and losses are not real. */
export const equityIsKnown = (world: World): boolean =>
  isReconciled(world) && !unknownOrders(world).some(({ symbol }) => world.portfolio.positions[symbol]?.exitAhead);

const positionValues = (world: World, mandate: TimeLimits): Decimal[] =>
  Object.entries(world.portfolio.positions).map(([symbol, { qty }]) => markOf(world, mandate, symbol).times(qty));

export const equityOf = (world: World, mandate: TimeLimits): Decimal =>
  sum(positionValues(world, mandate)).plus(world.portfolio.cash);

function unfilledValue(
  world: World,
  mandate: TimeLimits,
  { symbol, side, limitPrice, sentPrice, unfilledQty }: OpenOrder,
): Decimal {
  const price =
    valuationPrice(side, limitPrice, usableQuote(world, mandate, symbol)) ??
    sentPrice ??
    valuationPrice(side, null, world.market.quotes[symbol]) ??
    markOf(world, mandate, symbol);
  return dec(unfilledQty).times(price);
}

/** Cash, less what open entries will spend, less twice the value of shorts: their proceeds are not spendable. */
export function availableOf(world: World, mandate: TimeLimits): Decimal {
  const entries = world.venue.orders.filter((order) => order.role === "entry");
  const reserved = sum(entries.map((order) => unfilledValue(world, mandate, order)));
  const shorts = sum(positionValues(world, mandate).filter((value) => value.lt(0))).abs();
  return dec(world.portfolio.cash).minus(reserved).minus(shorts.times(2));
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
