import { dec } from "@/lib/core/decimal";

export interface Mismatch {
  /** Within the step's result, such as `order.qty`. Empty for the whole result. */
  path: string;
  expected: unknown;
  actual: unknown;
}

const DECIMAL = /^-?\d{1,60}(\.\d{1,60})?(e[+-]?\d{1,3})?$/i;

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isDecimal = (value: unknown): value is string | number =>
  (typeof value === "string" || typeof value === "number") && DECIMAL.test(String(value));
const matches = (expected: unknown, actual: unknown): boolean => mismatchesOf(expected, actual).length === 0;
const isMembershipTest = (expected: Record<string, unknown>): boolean =>
  Object.keys(expected).every((key) => key === "has" || key === "lacks");

function passesMembership({ has = [], lacks = [] }: Record<string, unknown>, actual: unknown): boolean {
  const members = isMap(actual) ? Object.keys(actual) : actual;
  if (typeof members !== "string" && !Array.isArray(members)) return false;
  const holds = (item: unknown): boolean =>
    typeof members === "string" ? members.includes(String(item)) : members.some((member) => matches(item, member));
  return [has].flat().every(holds) && ![lacks].flat().some(holds);
}

function isSameSet(expected: unknown[], actual: unknown): boolean {
  if (!Array.isArray(actual)) return false;
  return (
    expected.every((item) => actual.some((member) => matches(item, member))) &&
    actual.every((member) => expected.some((item) => matches(item, member)))
  );
}

function matchesWhole(expected: unknown, actual: unknown): boolean {
  if (expected === null) return actual === null || actual === undefined;
  if (Array.isArray(expected)) return isSameSet(expected, actual);
  if (!isMap(expected)) return isDecimal(expected) && isDecimal(actual) ? dec(expected).eq(actual) : expected === actual;
  if (Object.keys(expected).length === 0)
    return typeof actual === "object" && actual !== null && Object.keys(actual).length === 0;
  return isMembershipTest(expected) && passesMembership(expected, actual);
}

/** Every place where a result differs from a step's `expect`. */
export function mismatchesOf(expected: unknown, actual: unknown, path = ""): Mismatch[] {
  if (isMap(expected) && !isMembershipTest(expected) && isMap(actual)) {
    return Object.entries(expected).flatMap(([key, part]) =>
      mismatchesOf(part, Object.hasOwn(actual, key) ? actual[key] : undefined, path ? `${path}.${key}` : key),
    );
  }
  return matchesWhole(expected, actual) ? [] : [{ path, expected, actual: actual ?? null }];
}
