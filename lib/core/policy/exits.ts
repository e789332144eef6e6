import { type ActionOf, type Side, signOf } from "../action";
import { bpsOf, type Decimal, dec, floorToStep, inBps, min, rounded, sum, text } from "../decimal";
import { isOpen } from "../order";
import type { Check, PolicyInput } from "../rules/types";
import { markOf, positionOf, stepOf, unknownOrders, usableQuote } from "../world/figures";
import { touchOf, valuationPrice } from "../world/quotes";
import type { World } from "../world/world";
import { check } from "./checks";
import { minHoldChecks } from "./min-hold";
import { type Ruling, rejects } from "./rows";
import { firstStepOf } from "./venue-limits";

// The way out stays open: nothing here asks for a fresh quote, a readable portfolio or a running account.

const exitSideOf = (position: Decimal): Side => (position.gt(0) ? "sell" : "buy");

/** Our ledger's position, or during an unexplained difference, the venue's. */
const bestKnownPosition = (world: World, symbol: string): Decimal =>
  positionOf(world, symbol).plus(world.portfolio.excess[symbol] ?? 0);

/** An unknown entry may have filled. Counting it is safe only where the venue caps an exit at the real position. */
function closablePosition(world: World, symbol: string): Decimal {
  const known = bestKnownPosition(world, symbol);
  if (!world.venue.reduceOnly || symbol in world.portfolio.excess) return known;
  const inDoubt = unknownOrders(world)
    .filter((order) => order.symbol === symbol && order.role === "entry")
    .map((order) => dec(order.unfilledQty).times(signOf(order.side)));
  // A flip in doubt is left out: if it was lost, the close would go the wrong way and leave the position standing.
  const exitAhead = world.portfolio.positions[symbol]?.exitAhead;
  return known.plus(sum(inDoubt.filter((qty) => exitAhead || qty.times(known).gte(0))));
}

function positionCheck(world: World, symbol: string, position: Decimal): Check {
  const step = stepOf(world, symbol);
  return check("no_position", position.abs().gte(step), position.abs(), world.venue.instruments[symbol] ? step : "more than 0");
}

export function ruleOnClose(input: PolicyInput, { symbol, qty: wanted }: ActionOf<"close">): Ruling {
  const { now } = input;
  const position = closablePosition(now, symbol);
  const step = stepOf(now, symbol);
  const exists = positionCheck(now, symbol, position);
  const side = exitSideOf(position);
  const qty = text(floorToStep(wanted === undefined ? position.abs() : min(dec(wanted), position.abs()), step));
  const price = valuationPrice(side, null, now.market.quotes[symbol]);
  const terms = { symbol, side, qty, reduceOnly: true };
  return {
    supported:
      wanted !== undefined && dec(wanted).lt(step)
        ? check("unsupported_order", false, `qty ${wanted}`, `at least ${step}`)
        : undefined,
    rows: [rejects([exists, ...(exists.passed ? minHoldChecks(input, symbol) : [])])],
    otherwise: "allowed",
    plan: { terms, role: "exit", price: price && text(price), askedQty: qty, ...firstStepOf(now, terms) },
  };
}

export function ruleOnSetStop({ now, mandate }: PolicyInput, { symbol, stopLoss }: ActionOf<"set_stop">): Ruling {
  const position = bestKnownPosition(now, symbol);
  const exists = positionCheck(now, symbol, position);
  const quote = usableQuote(now, mandate, symbol);
  const price = quote ? touchOf(quote, exitSideOf(position)) : markOf(now, mandate, symbol);
  if (!exists.passed || price.eq(0)) return { rows: [rejects([exists])], otherwise: "allowed" };

  const distanceTo = (stop: string): Decimal => price.minus(stop).times(position.s);
  const distance = distanceTo(stopLoss);
  const stops = now.venue.legs.filter((leg) => leg.symbol === symbol && leg.kind === "stopLoss");
  const tightens = stops.length > 0 && stops.every((stop) => distance.lte(distanceTo(stop.price)));
  const most = tightens ? undefined : mandate.stopRangeBps?.[1];
  const passed = distance.gt(0) && (most === undefined || distance.lte(bpsOf(price, most)));
  const limit = most !== undefined && distance.gt(0) ? most : "on the losing side";
  return {
    rows: [rejects([exists, check("stop_out_of_range", passed, rounded(inBps(distance, price)), limit)])],
    otherwise: "allowed",
  };
}

export function ruleOnCancel({ now, mandate, past: { target } }: PolicyInput, { leg }: ActionOf<"cancel">): Ruling {
  if (!target) return { rows: [rejects([check("order_not_open", false, "no such order", "open")])], otherwise: "allowed" };

  const legs = now.venue.legs.filter((each) => each.symbol === target.symbol);
  const own = legs.filter((each) => each.parentClientOrderId === target.clientOrderId);
  const entryOpen = target.status !== null && isOpen(target.status);
  // A set_stop makes no order, so cancelling it can only mean its stop.
  const kind = leg ?? (target.status === null ? "stopLoss" : undefined);
  const open = kind ? own.some((each) => each.kind === kind) || (entryOpen && target[kind]) : entryOpen;
  const checks = [check("order_not_open", open, open ? "open" : kind ? `no ${kind} stands` : (target.status ?? "none"), "open")];

  const dropsStop = kind === "stopLoss" || (now.venue.linkedLegs && target.stopLoss);
  if (open && dropsStop) {
    const otherStops = sum(legs.filter((each) => each.kind === "stopLoss" && !own.includes(each)).map((each) => each.qty));
    const held = bestKnownPosition(now, target.symbol).abs();
    const hasStop = own.some((each) => each.kind === "stopLoss");
    const uncovers = hasStop && held.minus(otherStops).gte(stepOf(now, target.symbol));
    // Taking the stop off an entry that is still working would let it fill without one.
    const disarmsEntry = kind !== undefined && entryOpen && mandate.requireStop;
    checks.unshift(check("protective_stop", !uncovers && !disarmsEntry, otherStops, disarmsEntry ? "the whole entry" : held));
  }
  return { rows: [rejects(checks)], otherwise: "allowed" };
}
