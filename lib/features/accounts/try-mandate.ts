import { desc, eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { loadPolicyInput } from "@/db/decision-record";
import { columnsOf } from "@/db/filters";
import { eventsOfDecision } from "@/db/log";
import { loadPastFacts, type PastQuery } from "@/db/past-facts";
import { decisions } from "@/db/schema";
import type { Action } from "@/lib/core/action";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { withChange } from "@/lib/core/mandate/diff";
import { judge } from "@/lib/core/policy/judge";
import type { Mandate, ReasonCode } from "@/lib/core/rules";
import { allowedLoss, type LossCode, lossTermsOf } from "@/lib/core/rules/loss-limits";
import { type Judgement, type PastFacts, POLICY_VERSION, type PolicyInput } from "@/lib/core/rules/types";
import type { Verdict } from "@/lib/core/verdict";
import type { World } from "@/lib/core/world/world";
import { loadAccountState } from "./account-state";

export const MAX_DECISIONS_TRIED = 500;

interface TrialVerdict {
  verdict: Verdict;
  codes: ReasonCode[];
  /** The quantity let through or held. */
  qty: string | null;
}

export interface VerdictChange {
  id: string;
  at: string;
  /** Set where the decisions are of several accounts. */
  account?: string;
  action: Action;
  recorded: TrialVerdict;
  draft: TrialVerdict;
}

export interface MandateTrial {
  judged: number;
  /** Whether the account has older decisions, which were not judged. */
  more: boolean;
  /** Decisions whose verdict or quantity differs, newest first. */
  flips: VerdictChange[];
}

export const outcomeOf = ({ verdict, codes, plan }: Judgement): TrialVerdict => ({
  verdict,
  codes,
  qty: plan?.terms.qty ?? null,
});

export const isSameOutcome = (a: TrialVerdict, b: TrialVerdict): boolean => a.verdict === b.verdict && a.qty === b.qty;

export interface FirstJudging {
  /** Under today's policy: a draft would run under that, so both sides of a comparison use it. */
  input: PolicyInput;
  recorded: TrialVerdict;
}

/** The first judging is policy's own. A later one follows a person's answer, which no draft can predict. */
export async function loadFirstJudging(db: Database, decisionId: string): Promise<FirstJudging | null> {
  const [proposed, judged] = await eventsOfDecision(db, decisionId);
  if (proposed?.type !== "decision.proposed" || judged?.type !== "decision.judged") return null;
  const input = { ...(await loadPolicyInput(db, proposed.body, judged.body)), policyVersion: POLICY_VERSION };
  return { input, recorded: outcomeOf(judged.body.policyVersion === POLICY_VERSION ? judged.body : judge(input)) };
}

/** A latch shows that the old limit was passed, and so any tighter one. It shows nothing about a looser one. */
function worldUnder({ now, mandate }: PolicyInput, draft: Mandate): World {
  const stillLatches = (code: LossCode, baseline: string | null): boolean => {
    const [old, limit] = [mandate, draft].map((rules) => allowedLoss(lossTermsOf(rules, code), baseline));
    return !!old && !!limit && limit.lte(old);
  };
  const dailyLossLatched = now.mandate.dailyLossLatched && stillLatches("daily_loss", now.portfolio.dayStartEquity);
  const drawdownLatched = now.mandate.drawdownLatched && stillLatches("drawdown", now.portfolio.peakEquity);
  return { ...now, mandate: { ...now.mandate, dailyLossLatched, drawdownLatched } };
}

/** A recorded fact wins over one looked up today, because an order's status may have moved since. */
async function factsUnder(db: Database, input: PolicyInput, query: PastQuery): Promise<PastFacts> {
  if (input.action.type !== "order") return input.past;
  const found = await loadPastFacts(db, query, input.action);
  const sameWindow = query.mandate.duplicateWindowSeconds === input.mandate.duplicateWindowSeconds;
  return { ...found, ...input.past, duplicateAgeSeconds: (sameWindow ? input.past : found).duplicateAgeSeconds };
}

/**
 * Judges the newest decisions again, each on its own recorded state. What the draft changes is applied to the
 * mandate of that time, so that a flip is the draft's doing and not that of a version saved in between.
 */
export async function tryMandate(
  db: Database,
  actor: Actor,
  { account, draft }: { account: string; draft: Mandate },
): Promise<MandateTrial> {
  const state = await loadAccountState(db, actor, account);
  if (!state) throw refusal("not_found", "account: there is no such account.");
  const drafted = (mandate: Mandate): Mandate => withChange(mandate, state.mandate.rules, draft);
  const rows = await db.orm
    .select(columnsOf(decisions, "id", "seq", "at"))
    .from(decisions)
    .where(eq(decisions.account, account))
    .orderBy(desc(decisions.seq))
    .limit(MAX_DECISIONS_TRIED + 1);

  const trial: MandateTrial = { judged: 0, more: rows.length > MAX_DECISIONS_TRIED, flips: [] };
  for (const { id, seq, at } of rows.slice(0, MAX_DECISIONS_TRIED)) {
    const first = await loadFirstJudging(db, id);
    if (!first) continue;
    const { input, recorded } = first;
    const mandate = drafted(input.mandate);
    const now = worldUnder(input, mandate);
    const seen = input.seen && { ...input.seen, mandate: drafted(input.seen.mandate) };
    const past = await factsUnder(db, input, { account, mandate, world: now, decisionId: id, beforeSeq: seq });
    const again = outcomeOf(judge({ ...input, mandate, now, seen, past }));
    trial.judged += 1;
    if (!isSameOutcome(again, recorded)) {
      trial.flips.push({ id, at, action: input.action, recorded, draft: again });
    }
  }
  return trial;
}
