import { createHash } from "node:crypto";
import type { StrategyCandidate } from "./candidate";
import { describeRule } from "./describe";

/** The same rule has the same id under any name. */
export function candidateId(candidate: StrategyCandidate): string {
  return createHash("sha256").update(describeRule(candidate)).digest("hex").slice(0, 12);
}
