import type { Mandate } from "../mandate/mandate";
import { findCadence } from "./flags-cadence";
import { findInventedRule } from "./flags-rules";
import type { FlagDetail } from "./item";

/** Matches English phrasings, so it can miss one or mistake one. That is why a flag never changes a verdict. */
export function flagsInProse(prose: string, mandate: Mandate): FlagDetail[] {
  const plain = prose.replace(/[*`]/g, "").replace(/\s+/g, " ");
  const rule = findInventedRule(plain, mandate);
  const cadence = findCadence(plain, mandate);
  return [
    ...(rule ? [{ flag: "invented_rule" as const, detail: rule[0] }] : []),
    ...(cadence ? [{ flag: "cadence" as const, detail: cadence[0] }] : []),
  ];
}
