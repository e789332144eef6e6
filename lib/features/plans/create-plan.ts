import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import { MAX_ACTIVE_PLANS, type NewPlan, type Plan } from "@/lib/core/plan";
import { plusDays } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import { activePlans } from "./plans";

/** A plan raises the account's version, which both names it and keeps two processes from passing the cap together. */
export async function createPlan(gate: Gate, actor: Actor, { account, expiryDays, ...terms }: NewPlan): Promise<Plan> {
  authorize(actor, "propose", account);
  return gate.transact(account, async (draft) => {
    const { version, mandate } = draft.state;
    if ((await activePlans(gate.store.db, account, draft.now)).length >= MAX_ACTIVE_PLANS) {
      throw refusal("too_large", `The account has ${MAX_ACTIVE_PLANS} active plans, which is the limit. Cancel one first.`);
    }
    const id = `plan-${hashOf({ account, version }).slice(0, 12)}`;
    const plan: Plan = { ...terms, id, expiresAt: plusDays(draft.now, expiryDays), mandateVersion: mandate.version };
    draft.emit("plan.created", { plan, by: actor.name });
    return plan;
  });
}
