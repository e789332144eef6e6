import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Gate } from "@/lib/gate/gate";
import { activePlans, planExists } from "./plans";

/** Cancelling a plan that has already ended changes nothing. */
export async function cancelPlan(gate: Gate, actor: Actor, { account, id }: { account: string; id: string }): Promise<void> {
  authorize(actor, "propose", account);
  const { db } = gate.store;
  await gate.transact(account, async (draft) => {
    if (!(await planExists(db, account, id))) throw refusal("not_found", "The account has no plan with that id.");
    const active = await activePlans(db, account, draft.now);
    if (active.some((plan) => plan.id === id)) draft.emit("plan.cancelled", { planId: id, by: actor.name });
  });
}
