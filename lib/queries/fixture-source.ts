import type { Database } from "@/db/database";
import { loadPolicyInput } from "@/db/decision-record";
import type { Actor } from "@/lib/core/actor";
import type { Proposed } from "@/lib/core/events";
import type { Judgement, PolicyInput } from "@/lib/core/policy/types";
import { requireReadable } from "./readable-decision";

export type Outcome = Pick<Judgement, "verdict" | "codes">;

export interface Judging extends Pick<Judgement, "verdict" | "codes" | "checks"> {
  input: PolicyInput;
}

/** What a fixture is made from. It still holds the real names and amounts. */
export interface FixtureSource {
  kind: Proposed["kind"];
  /** The proposal, or its latest retry. */
  proposal: Judging;
  approval: Judging | null;
  /** As the decision now stands. */
  outcome: Outcome;
}

export async function readFixtureSource(db: Database, actor: Actor, { id }: { id: string }): Promise<FixtureSource> {
  const { proposed, judged, events, verdict, codes } = await requireReadable(db, actor, id);
  const judgings = events.filter((event) => event.type === "decision.judged").map(({ body }) => body);
  const withInput = async (judging: typeof judged): Promise<Judging> => ({
    verdict: judging.verdict,
    codes: judging.codes,
    checks: judging.checks,
    input: await loadPolicyInput(db, proposed, judging),
  });
  return {
    kind: proposed.kind,
    proposal: await withInput(judgings.findLast(({ occasion }) => occasion !== "approval") ?? judged),
    approval: judged.occasion === "approval" ? await withInput(judged) : null,
    outcome: { verdict, codes },
  };
}
