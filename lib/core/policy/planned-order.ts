import type { ActionOf } from "../action";
import { type Decimal, dec, floorToStep, min, text } from "../decimal";
import type { OrderTerms, PlannedOrder, PolicyInput } from "../rules/types";
import { reducibleQty, stepOf } from "../world/figures";
import { closablePosition, exitSideOf, fitsBesideOtherExits, legsOf, priceOf } from "../world/orders";
import { valuationPrice } from "../world/quotes";
import type { World } from "../world/world";

/** The stored step that an exit starts at, if the gate must clear its way. */
function firstStepOf(world: World, terms: OrderTerms): Pick<PlannedOrder, "firstStep"> {
  if (world.venue.reduceOnly) return {};
  const orders = world.venue.orders.filter(({ symbol }) => symbol === terms.symbol);
  const alone = orders.length === 0 && legsOf(world, terms.symbol).length === 0;
  const stillFilling = orders.some(({ status, side }) => status === "partially_filled" && side !== terms.side);
  const isClear = alone || (!stillFilling && fitsBesideOtherExits(world, terms));
  // The way may look clear because a stop filled in the middle of this read. Where no read can tell, the way out stays open.
  if (isClear) return world.portfolio.readable ? { firstStep: "confirm" } : {};
  return { firstStep: world.portfolio.readable && orders.length === 0 ? "cancel_legs" : "wait" };
}

export function planOrder(
  { now, mandate }: PolicyInput,
  order: ActionOf<"order">,
  askedQty: Decimal,
  qty: Decimal,
): PlannedOrder {
  const { symbol, side, limitPrice, stopLoss, takeProfit, timeInForce } = order;
  const exits = qty.lte(reducibleQty(now, symbol, side));
  const price = priceOf(now, order);
  // An exit opens nothing, so there is nothing for legs to protect.
  const legs = exits ? {} : { stopLoss, takeProfit };
  const reduceOnly = exits || (side === "sell" && !mandate.allowShort);
  const terms = { symbol, side, qty: text(qty), limitPrice, timeInForce, ...legs, reduceOnly };
  const gateEndsDay = now.venue.linkedLegs && timeInForce === "day" && Boolean(legs.stopLoss ?? legs.takeProfit);
  return {
    terms,
    ...(exits && firstStepOf(now, terms)),
    ...(gateEndsDay && { gateEndsDay }),
    role: exits ? "exit" : "entry",
    price: price && text(price),
    askedQty: text(askedQty),
  };
}

export function planClose(world: World, { symbol, qty: wanted }: ActionOf<"close">): PlannedOrder {
  const position = closablePosition(world, symbol);
  const side = exitSideOf(position);
  const qty = text(floorToStep(wanted === undefined ? position.abs() : min(dec(wanted), position.abs()), stepOf(world, symbol)));
  const price = valuationPrice(side, null, world.market.quotes[symbol]);
  const terms = { symbol, side, qty, reduceOnly: true };
  return { terms, role: "exit", price: price && text(price), askedQty: qty, ...firstStepOf(world, terms) };
}
