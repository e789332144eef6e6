import { type Actor, authorize } from "@/lib/core/actor";
import { isTriggered, type Plan, type PlanConditions } from "@/lib/core/plan";
import type { Gate } from "@/lib/gate/gate";
import { activePlans } from "./plans";

export interface CheckedPlan extends Plan {
  triggered: boolean;
  /** It was written under limits that have changed since. */
  mandateChanged: boolean;
}

export async function checkPlans(gate: Gate, actor: Actor, account: string, conditions: PlanConditions): Promise<CheckedPlan[]> {
  authorize(actor, "read", account);
  const { mandate } = await gate.load(account);
  return (await activePlans(gate.store.db, account, gate.now())).map((plan) => ({
    ...plan,
    triggered: isTriggered(plan, conditions),
    mandateChanged: plan.mandateVersion !== mandate.version,
  }));
}
