import { type ActionOf, signOf } from "../action";
import { type Decimal, dec } from "../decimal";
import { heldByLegs, stopsAmong } from "../order";
import type { Check, OrderTerms, PlannedOrder, PolicyInput } from "../rules/types";
import { reducibleQty, usableQuote } from "../world/figures";
import { touchOf } from "../world/quotes";
import type { World } from "../world/world";
import { check } from "./checks";

type Order = ActionOf<"order">;

/** A failed check if the venue cannot attach to this entry the legs that it has, or that the mandate demands. */
export function legSupportCheck({ now, mandate }: PolicyInput, order: Order, qty: Decimal | null): Check | null {
  const legs = now.venue.instruments[order.symbol]?.legs;
  if (!legs || !(order.stopLoss || order.takeProfit || mandate.requireStop)) return null;
  const why = mandate.requireStop ? "an entry with a stop, which requireStop demands" : "an entry with a stop or target";
  if (legs === "none") return check("unsupported_order", false, why, `the venue attaches none to ${order.symbol}`);
  if (qty === null || qty.mod(1).eq(0)) return null;
  return check("unsupported_order", false, `${why}, for ${qty}`, "the venue attaches them only to whole units");
}

/** An order that can carry legs only in whole units is sized in whole units. */
export const needsWholeUnits = (world: World, { symbol, stopLoss, takeProfit }: Order): boolean =>
  world.venue.instruments[symbol]?.legs === "whole_units" && (stopLoss !== undefined || takeProfit !== undefined);

const legsOf = (world: World, symbol: string): World["venue"]["legs"] => world.venue.legs.filter((leg) => leg.symbol === symbol);

const fitsBesideTheRest = (world: World, { symbol, side, qty }: Pick<OrderTerms, "symbol" | "side" | "qty">): boolean =>
  heldByLegs(legsOf(world, symbol))
    .plus(qty)
    .lte(reducibleQty(world, symbol, side));

/** The stored step that an exit starts at, if the gate must clear its way. */
export function firstStepOf(world: World, terms: OrderTerms): Pick<PlannedOrder, "firstStep"> {
  if (world.venue.reduceOnly) return {};
  const orders = world.venue.orders.filter(({ symbol }) => symbol === terms.symbol);
  const alone = orders.length === 0 && legsOf(world, terms.symbol).length === 0;
  const stillFilling = orders.some(({ status, side }) => status === "partially_filled" && side !== terms.side);
  const isClear = alone || (!stillFilling && fitsBesideTheRest(world, terms));
  // The way may look clear because a stop filled in the middle of this read. Where no read can tell, the way out stays open.
  if (isClear) return world.portfolio.readable ? { firstStep: "confirm" } : {};
  return { firstStep: world.portfolio.readable && orders.length === 0 ? "cancel_legs" : "wait" };
}

/** Where a stop must make way for an exit, a limit far from the quote would be a way to cancel the stop and sell nothing. */
export function restingExitChecks({ now, mandate }: PolicyInput, terms: OrderTerms): Check[] {
  const { symbol, side, limitPrice, timeInForce } = terms;
  if (now.venue.reduceOnly || !limitPrice || timeInForce === "ioc" || timeInForce === "fok") return [];
  if (stopsAmong(legsOf(now, symbol)).length === 0 || fitsBesideTheRest(now, terms)) return [];
  const quote = usableQuote(now, mandate, symbol);
  const fillsNow = quote !== null && dec(limitPrice).minus(touchOf(quote, side)).times(signOf(side)).gte(0);
  return [
    check("protective_stop", fillsNow, `limit ${limitPrice}`, "a limit that the quote reaches, since the stop makes way for it"),
  ];
}
