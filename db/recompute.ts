import { messageOf } from "@/lib/core/errors";
import type { Judged, LogEvent, Proposed } from "@/lib/core/events/events";
import { patchBetween } from "@/lib/core/json-patch";
import { POLICIES } from "@/lib/core/policy/versions";
import { type Judgement, POLICY_VERSION } from "@/lib/core/rules/types";
import type { Verdict } from "@/lib/core/verdict";
import type { Database } from "./database";
import { type DecisionRecord, loadPolicyInput } from "./decision-record";

export interface Difference {
  /** Such as `verdict`, `checks.position_qty.limit` or `plan.terms.qty`. */
  path: string;
  recorded: unknown;
  recomputed: unknown;
}

export interface Recomputation {
  /** Of the `decision.judged` event. */
  seq: number;
  occasion: Judged["occasion"];
  verdict: Verdict;
  rules: number;
  agrees: boolean;
  differences: Difference[];
  /** Why policy could not be run on it. */
  failure: string | null;
}

/** Rules go by their code, so that one missing rule is one difference. A rule that was checked twice is numbered. */
function comparable({ verdict, codes, checks, plan }: Judgement): unknown {
  const named = checks.map(({ code, ...result }, index) => {
    const earlier = checks.slice(0, index).filter((check) => check.code === code).length;
    return [earlier > 0 ? `${code}#${earlier + 1}` : code, result];
  });
  return { verdict, codes, checks: Object.fromEntries(named), plan };
}

const valueAt = (value: unknown, path: string[]): unknown =>
  path.reduce((inner, key) => (inner as Record<string, unknown> | null)?.[key], value) ?? null;

function differencesBetween(recorded: unknown, recomputed: unknown): Difference[] {
  return patchBetween(recorded, recomputed).map(([path]) => ({
    path: path.join("."),
    recorded: valueAt(recorded, path),
    recomputed: valueAt(recomputed, path),
  }));
}

export async function recomputeJudging(
  db: Database,
  proposed: Proposed,
  { seq, body }: LogEvent<"decision.judged">,
): Promise<Recomputation> {
  const recorded = { seq, occasion: body.occasion, verdict: body.verdict, rules: body.checks.length };
  const failed = (failure: string): Recomputation => ({ ...recorded, agrees: false, differences: [], failure });
  const judge = POLICIES.get(body.policyVersion);
  if (!judge) {
    return failed(`It was judged by policy version ${body.policyVersion}, and this program has version ${POLICY_VERSION}.`);
  }
  try {
    const differences = differencesBetween(comparable(body), comparable(judge(await loadPolicyInput(db, proposed, body))));
    return { ...recorded, agrees: differences.length === 0, differences, failure: null };
  } catch (error) {
    return failed(messageOf(error));
  }
}

/** Runs policy again on the recorded inputs of each of a decision's judgings, oldest first. It stores nothing. */
export function recomputeDecision(
  db: Database,
  { proposed, events }: Pick<DecisionRecord, "proposed" | "events">,
): Promise<Recomputation[]> {
  return Promise.all(
    events.filter((event) => event.type === "decision.judged").map((event) => recomputeJudging(db, proposed, event)),
  );
}
