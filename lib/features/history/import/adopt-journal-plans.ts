import type { Reader } from "@/db/database";
import type { Draft } from "@/lib/core/account/draft";
import type { Actor } from "@/lib/core/actor";
import { hashOf } from "@/lib/core/hash";
import { MAX_ACTIVE_PLANS, newPlanSchema } from "@/lib/core/plan";
import { plusDays } from "@/lib/core/time";
import { activePlans } from "@/lib/features/plans";
import type { ReportedPlan } from "../trades/history";

/** Makes a journal's active plans the account's own. Gives a sentence if some could not be. */
export async function adoptJournalPlans(
  db: Reader,
  draft: Draft,
  actor: Actor,
  plans: readonly ReportedPlan[],
): Promise<string[]> {
  const { account, now } = draft;
  const live = plans.filter(({ status, expiresAt }) => status === "active" && (expiresAt === null || expiresAt > now));
  if (live.length === 0) return [];
  const room = Math.max(0, MAX_ACTIVE_PLANS - (await activePlans(db, account, now)).length);
  let adopted = 0;
  for (const { id, triggerType, triggerCondition: trigger, plannedAction: action, reasoning, priority, expiresAt } of live) {
    const { data } = newPlanSchema.safeParse({ account, triggerType, trigger, action, reasoning, priority });
    if (!data || adopted === room) continue;
    const { account: _, expiryDays, ...terms } = data;
    const plan = {
      ...terms,
      id: `plan-${hashOf({ account, id }).slice(0, 12)}`,
      expiresAt: expiresAt ?? plusDays(now, expiryDays),
      mandateVersion: draft.state.mandate.version,
    };
    draft.emit("plan.created", { plan, by: actor.name });
    adopted += 1;
  }
  const left = live.length - adopted;
  return left > 0 ? [`Active plans left out, as unreadable or past the limit of ${MAX_ACTIVE_PLANS}: ${left}.`] : [];
}
