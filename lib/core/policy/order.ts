import { type ActionOf, signOf } from "../action";
import { type Decimal, dec, floorToStep, min, text } from "../decimal";
import type { Check, PlannedOrder, PolicyInput } from "../rules/types";
import { availableOf, equityOf, isReconciled, positionOf, reducibleQty, stepOf } from "../world/figures";
import { valuationPrice } from "../world/quotes";
import type { World } from "../world/world";
import { check } from "./checks";
import { entryChecks, stateChecks } from "./entry-rules";
import { minHoldChecks } from "./min-hold";
import { abstains, type Ruling, rejects } from "./rows";
import { largestSize, sizeRules } from "./size-rules";
import { firstStepOf, legSupportCheck, needsWholeUnits, restingExitChecks } from "./venue-limits";

type Order = ActionOf<"order">;

const priceOf = (world: World, order: Order): Decimal | null =>
  valuationPrice(order.side, order.limitPrice, world.market.quotes[order.symbol]);

const sizeStepOf = (world: World, order: Order): string => (needsWholeUnits(world, order) ? "1" : stepOf(world, order.symbol));

/** The quantity asked for. Null for a notional that there is no price to divide by. */
export function askedQtyOf(world: World, order: Order): Decimal | null {
  if (order.qty !== undefined) return dec(order.qty);
  const price = priceOf(world, order);
  return price && floorToStep(dec(order.notional ?? 0).div(price), sizeStepOf(world, order));
}

function supportCheck(world: World, order: Order): Check {
  const step = stepOf(world, order.symbol);
  if (order.qty !== undefined && !dec(order.qty).mod(step).eq(0)) {
    return check("unsupported_order", false, `qty ${order.qty}`, `a multiple of ${step}`);
  }
  const entry = order.limitPrice ?? order.stopLoss;
  if (order.takeProfit && entry && dec(order.takeProfit).minus(entry).times(signOf(order.side)).lte(0)) {
    return check(
      "unsupported_order",
      false,
      `takeProfit ${order.takeProfit}`,
      `${order.side === "buy" ? "above" : "below"} ${entry}`,
    );
  }
  return check("unsupported_order", true, "supported", "supported");
}

function planOf({ now, mandate }: PolicyInput, order: Order, askedQty: Decimal, qty: Decimal): PlannedOrder {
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

function approvalChecks({ mandate, past, approvedQty }: PolicyInput, value: Decimal): Check[] {
  if (mandate.approvalNotional === undefined || approvedQty !== undefined) return [];
  const total = value.plus(past.unapprovedNotional ?? 0);
  return [check("approval_required", total.lt(mandate.approvalNotional), total, mandate.approvalNotional)];
}

function sizeEntry(input: PolicyInput, order: Order, askedQty: Decimal, price: Decimal): Omit<Ruling, "supported"> {
  const { now: world, mandate, past } = input;
  const { symbol, side } = order;
  const sizing = {
    world,
    mandate,
    symbol,
    side,
    price,
    past,
    available: availableOf(world, mandate),
    equity: equityOf(world, mandate),
  };
  const rules = sizeRules(sizing).filter(({ code }) => !input.notJudged.includes(code));
  const checks = rules.map((rule) => rule.check(askedQty));
  const cuts = mandate.onBreach === "resize" && checks.some(({ passed }) => !passed);
  const step = sizeStepOf(world, order);
  const qty = cuts ? floorToStep(min(askedQty, largestSize(sizing, rules)), step) : askedQty;
  const minimum = cuts || order.notional !== undefined ? [check("below_minimum", qty.gte(step), qty, step)] : [];
  const approval = approvalChecks(input, qty.times(price));

  // Nobody approved a smaller order, so at approval a resize is a rejection.
  const resizes = cuts && qty.gte(step) && input.approvedQty === undefined;
  const held = approval.some(({ passed }) => !passed);
  return {
    rows: [rejects(resizes ? minimum : [...checks, ...minimum])],
    qualifying: resizes ? [...checks, ...approval] : approval,
    otherwise: held ? "held" : resizes ? "resized" : "allowed",
    plan: planOf(input, order, askedQty, qty),
  };
}

export function ruleOnOrder(input: PolicyInput, order: Order): Ruling {
  const { now } = input;
  const { symbol, side } = order;
  const wellFormed = supportCheck(now, order);
  const qty = input.approvedQty === undefined ? askedQtyOf(now, order) : dec(input.approvedQty);
  const withinPosition = qty?.lte(reducibleQty(now, symbol, side)) ?? false;

  if (qty?.gt(0) && withinPosition && isReconciled(now)) {
    const plan = planOf(input, order, qty, qty);
    const rows = [rejects([...minHoldChecks(input, symbol), ...restingExitChecks(input, plan.terms)])];
    return { supported: wellFormed, rows, otherwise: "allowed", plan };
  }

  const supported = (wellFormed.passed && !withinPosition && legSupportCheck(input, order, qty)) || wellFormed;
  const passesThrough = qty !== null && !withinPosition && positionOf(now, symbol).times(signOf(side)).lt(0);
  const rows = [
    rejects([...entryChecks(input, order), ...(passesThrough ? minHoldChecks(input, symbol) : [])]),
    abstains(stateChecks(input, order)),
  ];
  const price = priceOf(now, order);
  // Without a price the quote is missing, and the row above has already abstained.
  if (!qty || !price) return { supported, rows, otherwise: "abstained" };
  const sized = sizeEntry(input, order, qty, price);
  return { ...sized, supported, rows: [...rows, ...sized.rows] };
}
