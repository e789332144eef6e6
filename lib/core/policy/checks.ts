import { type Decimal, floorToStep, max, min, ZERO } from "../decimal";
import { type ReasonCode, rulesWith } from "../rules";
import { type CheckArguments, type Checks, finding, type SizeLimit, type Sizing } from "../rules/rule";
import type { Check } from "../rules/types";
import { stepOf } from "../world/figures";

/** Asks each rule of the policy version that has a check at this point. */
export function checksAt<Point extends keyof CheckArguments>(point: Point, ...args: CheckArguments[Point]): Check[] {
  const checks: Check[] = [];
  for (const { code, rule } of rulesWith(point, args[0].policyVersion)) {
    const found = (rule as Checks)[point]?.(...args);
    if (found) checks.push({ code, ...found });
  }
  return checks;
}

export const allPassed = (checks: readonly Check[]): boolean => checks.every(({ passed }) => passed);

export const failedCodes = (checks: readonly Check[]): ReasonCode[] =>
  checks.filter(({ passed }) => !passed).map(({ code }) => code);

type CodedLimit = SizeLimit & { code: ReasonCode };

export function sizeLimits(sizing: Sizing): CodedLimit[] {
  const limits: CodedLimit[] = [];
  for (const point of sizing.world.portfolio.readable ? (["orderSize", "positionSize"] as const) : (["orderSize"] as const)) {
    for (const { code, rule } of rulesWith(point, sizing.policyVersion)) {
      const limit = rule[point]?.(sizing);
      if (limit) limits.push({ code, ...limit });
    }
  }
  return limits;
}

export const sizeChecks = (limits: readonly CodedLimit[], qty: Decimal): Check[] =>
  limits.map(({ code, room, actual, limit }) => ({ code, ...finding(qty.lte(room), actual(qty), limit) }));

/** In whole steps. Never less than what reduces the position, since no size rule applies to that. */
export function largestSize({ world, symbol, exposure }: Sizing, limits: readonly SizeLimit[]): Decimal {
  const [first = ZERO, ...others] = limits.map(({ room }) => room);
  return floorToStep(max(others.reduce(min, first), max(ZERO, exposure.neg())), stepOf(world, symbol));
}
