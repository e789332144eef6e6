import { type Decimal, text } from "../decimal";
import type { ReasonCode } from "../rules";
import type { Check } from "../rules/types";

type Figure = Decimal | string | number;
const spell = (figure: Figure): string => (typeof figure === "string" ? figure : text(figure));

export function check(code: ReasonCode, passed: boolean, actual: Figure, limit: Figure): Check {
  return { code, passed, actual: spell(actual), limit: spell(limit) };
}

export const failedCodes = (checks: readonly Check[]): ReasonCode[] =>
  checks.filter(({ passed }) => !passed).map(({ code }) => code);

/** For rules that must hold both in the snapshot seen and now. Gives one check per rule: the one that failed, if either did. */
export function inBoth(now: readonly Check[], seen: readonly Check[]): Check[] {
  const merged = new Map(now.map((each) => [each.code, each]));
  for (const each of seen) {
    if (!each.passed && merged.get(each.code)?.passed !== false) merged.set(each.code, { ...each, inSnapshot: true });
  }
  return [...merged.values()];
}
