import { SIDES, type Side, signOf } from "../action";
import { type Decimal, type DecimalText, dec, max, min, sum, ZERO } from "../decimal";
import { value } from "../instruments/value";
import { clientOrderIdOf, stopsAmong } from "../order";
import { contractOf, markOf, positionOf, priceOfOpenOrder, type TimeLimits } from "./figures";
import { bestKnownPosition, exitSideOf, legsOf } from "./orders";
import type { OpenOrder, World } from "./world";

// What a symbol would lose if each of its stops filled at its price. Fees and gaps are not counted.

/** A quantity that is held or on order, and what it counts from. `sign` is 1 for a long and -1 for a short. */
export interface Stake {
  qty: Decimal;
  sign: number;
  price: Decimal;
  stopLoss?: DecimalText;
}

/** Per unit of price. A stop in profit loses nothing, and without a stop the whole price is at risk. */
export const distanceToStop = ({ sign, price, stopLoss }: Omit<Stake, "qty">): Decimal =>
  stopLoss === undefined ? price : max(ZERO, price.minus(stopLoss).times(sign));

/** An average cost can be a recurring decimal, whose rounding must not tip a risk that is exactly at its limit. */
const RISK_PLACES = 10;
const HALF_UP = 1;

export const riskOf = (world: World, symbol: string, stakes: readonly Stake[]): Decimal =>
  sum(stakes.map((stake) => value(contractOf(world, symbol), stake.qty, distanceToStop(stake)))).round(RISK_PLACES, HALF_UP);

const tighterFirst = (sign: number, a: DecimalText, b: DecimalText): number => dec(b).cmp(a) * sign;
const loosest = (sign: number, stops: DecimalText[]): DecimalText | undefined =>
  stops.toSorted((a, b) => tighterFirst(sign, a, b)).at(-1);

/** The stops on their way that are for the whole position. Any of them may yet take the place of those that stand. */
const replacements = (world: World, symbol: string): DecimalText[] =>
  (world.venue.owedCover?.[symbol] ?? []).flatMap(({ price, qty }) => (qty === undefined ? price : []));

/** The position in parts, by the stop that would close each. The nearest stop fires first. `newStop` replaces them all. */
export function positionStakes(world: World, mandate: TimeLimits, symbol: string, newStop?: DecimalText): Stake[] {
  const position = bestKnownPosition(world, symbol);
  if (position.eq(0)) return [];
  const sign = position.s;
  const held = world.portfolio.positions[symbol];
  const price = held && position.times(held.qty).gt(0) ? dec(held.avgCost) : markOf(world, mandate, symbol);
  if (newStop !== undefined) return [{ qty: position.abs(), sign, price, stopLoss: newStop }];

  const coming = replacements(world, symbol);
  const standing = stopsAmong(legsOf(world, symbol)).filter(({ side }) => side === undefined || side === exitSideOf(position));
  const stops = [...standing, ...(world.venue.owedCover?.[symbol] ?? [])].toSorted((a, b) =>
    tighterFirst(sign, a.price, b.price),
  );
  const stakes: Stake[] = [];
  let left = position.abs();
  for (const stop of stops) {
    if (stop.qty === undefined) continue;
    const qty = min(left, dec(stop.qty));
    stakes.push({ qty, sign, price, stopLoss: loosest(sign, [stop.price, ...coming]) });
    left = left.minus(qty);
  }
  return [...stakes, { qty: left, sign, price, stopLoss: loosest(sign, coming) }].filter(({ qty }) => qty.gt(0));
}

/** Once a part has filled, the rest may join that part's leg, wherever a `set_stop` has moved it. */
function stopOfEntry(world: World, { id, symbol, side, stopLoss }: OpenOrder, newStop?: DecimalText): DecimalText | undefined {
  if (stopLoss === undefined) return undefined;
  const own = stopsAmong(legsOf(world, symbol)).filter(({ parentClientOrderId }) => parentClientOrderId === clientOrderIdOf(id));
  if (own.length === 0) return stopLoss;
  const moved = newStop === undefined ? [...own.map(({ price }) => price), ...replacements(world, symbol)] : [newStop];
  return loosest(signOf(side), [stopLoss, ...moved]);
}

function entryStakesOn(world: World, mandate: TimeLimits, symbol: string, side: Side, newStop?: DecimalText): Stake[] {
  const orders = world.venue.orders.filter((order) => order.symbol === symbol && order.side === side);
  const exiting = sum(orders.flatMap(({ role, unfilledQty }) => (role === "exit" ? unfilledQty : [])));
  let toClose = max(ZERO, positionOf(world, symbol).times(-signOf(side)).minus(exiting));
  const stakes: Stake[] = [];
  for (const order of orders.filter(({ role }) => role === "entry")) {
    const closes = min(toClose, dec(order.unfilledQty));
    toClose = toClose.minus(closes);
    const stake = { qty: dec(order.unfilledQty).minus(closes), sign: signOf(side), stopLoss: stopOfEntry(world, order, newStop) };
    // It may yet fill at today's price, or have filled at the one that it was sent at.
    const atMarket = { ...stake, price: priceOfOpenOrder(world, mandate, order) };
    const asSent = { ...stake, price: dec(order.sentPrice ?? atMarket.price) };
    stakes.push(distanceToStop(asSent).gt(distanceToStop(atMarket)) ? asSent : atMarket);
  }
  return stakes;
}

/** What the open entries would open, on either side. The part of one that only closes the position risks nothing. */
export const entryStakes = (world: World, mandate: TimeLimits, symbol: string, newStop?: DecimalText): Stake[] =>
  SIDES.flatMap((side) => entryStakesOn(world, mandate, symbol, side, newStop));

export const riskAtStops = (world: World, mandate: TimeLimits, symbol: string, newStop?: DecimalText): Decimal =>
  riskOf(world, symbol, [...positionStakes(world, mandate, symbol, newStop), ...entryStakes(world, mandate, symbol, newStop)]);
