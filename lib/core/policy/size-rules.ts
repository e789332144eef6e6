import type { Side } from "../action";
import { bpsOf, type Decimal, dec, floorToStep, max, min, rounded, ZERO } from "../decimal";
import type { Mandate } from "../rules";
import type { Check, PastFacts } from "../rules/types";
import { exposureOf, reducibleQty, stepOf } from "../world/figures";
import type { World } from "../world/world";
import { check } from "./checks";

export interface Sizing {
  world: World;
  mandate: Mandate;
  symbol: string;
  side: Side;
  price: Decimal;
  available: Decimal;
  equity: Decimal;
  past: PastFacts;
}

/** One source for the verdict, the resize and the snapshot's capacity, so that the three cannot disagree. */
export interface SizeRule {
  code: Check["code"];
  /** The largest quantity that passes, before rounding to the step. */
  room: Decimal;
  check(qty: Decimal): Check;
}

function rule(code: Check["code"], room: Decimal, actual: (qty: Decimal) => Decimal | string, limit: Decimal | string): SizeRule {
  return { code, room, check: (qty) => check(code, qty.lte(room), actual(qty), limit) };
}

/** Only the part that opens a position needs capital, a short as much as a buy. The fee is on the whole. */
function capitalRule({ world, symbol, side, price, available }: Sizing): SizeRule {
  const closing = reducibleQty(world, symbol, side);
  const feePerUnit = bpsOf(price, world.venue.feeBps);
  const room = available.plus(closing.times(price)).div(price.plus(feePerUnit));
  const needed = (qty: Decimal): Decimal => max(ZERO, qty.minus(closing)).times(price).plus(qty.times(feePerUnit));
  return rule("insufficient_capital", max(room, closing), needed, available);
}

function positionRules(sizing: Sizing): SizeRule[] {
  const { world, mandate, symbol, side, price, equity, past } = sizing;
  const exposure = exposureOf(world, symbol, side);
  const valueAfter = (qty: Decimal): Decimal => exposure.plus(qty).times(price);
  const roomFor = (value: Decimal): Decimal => value.div(price).minus(exposure);
  const rules: SizeRule[] = [];

  if (mandate.maxPositionQty !== undefined) {
    rules.push(
      rule("position_quantity", dec(mandate.maxPositionQty).minus(exposure), (qty) => exposure.plus(qty), mandate.maxPositionQty),
    );
  }
  if (mandate.maxPositionNotional !== undefined) {
    rules.push(rule("position_notional", roomFor(dec(mandate.maxPositionNotional)), valueAfter, mandate.maxPositionNotional));
  }
  if (mandate.maxConcentrationPct !== undefined) {
    const most = max(ZERO, equity).times(mandate.maxConcentrationPct).times("0.01");
    const percent = (qty: Decimal): string => (equity.gt(0) ? rounded(valueAfter(qty).times(100).div(equity), 4) : "no equity");
    rules.push(rule("concentration", roomFor(most), percent, mandate.maxConcentrationPct));
  }
  rules.push(capitalRule(sizing));
  if (side === "sell" && !mandate.allowShort) {
    rules.push(rule("short_not_allowed", exposure.neg(), (qty) => max(ZERO, exposure.plus(qty)), "0"));
  }
  const afterLosses = mandate.maxSizeAfterLosses;
  if (afterLosses && world.portfolio.losingStreak >= afterLosses.losses && past.medianTradeSize !== undefined) {
    const most = dec(past.medianTradeSize).times(afterLosses.multiple);
    rules.push(rule("size_after_losses", roomFor(most), valueAfter, most));
  }
  return rules;
}

export function sizeRules(sizing: Sizing): SizeRule[] {
  const { price } = sizing;
  const most = sizing.mandate.maxOrderNotional;
  return [
    ...(most === undefined ? [] : [rule("order_notional", dec(most).div(price), (qty) => qty.times(price), most)]),
    ...(sizing.world.portfolio.readable ? positionRules(sizing) : []),
  ];
}

/** In whole steps. Never less than what reduces the position, since no size rule applies to that. */
export function largestSize({ world, symbol, side }: Sizing, rules: readonly SizeRule[]): Decimal {
  const [first = ZERO, ...others] = rules.map(({ room }) => room);
  return floorToStep(max(others.reduce(min, first), reducibleQty(world, symbol, side)), stepOf(world, symbol));
}
