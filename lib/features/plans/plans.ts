import { and, eq, gt, isNull } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { plans } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import { isTriggered, MAX_ACTIVE_PLANS, type NewPlan, type Plan, type PlanConditions } from "@/lib/core/plan";
import { type IsoTime, plusDays } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import { transactOnQuota } from "@/lib/gate/quota";

/** Neither expired nor cancelled. The highest priority comes first, and among equals the oldest. */
export async function activePlans(db: Reader, account: string, now: IsoTime): Promise<Plan[]> {
  const rows = await db.orm
    .select({ plan: plans.plan })
    .from(plans)
    .where(and(eq(plans.account, account), gt(plans.expiresAt, now), isNull(plans.cancelledSeq)))
    .orderBy(plans.seq);
  return rows.map(({ plan }) => JSON.parse(plan) as Plan).sort((a, b) => b.priority - a.priority);
}

async function planExists(db: Reader, account: string, id: string): Promise<boolean> {
  return (await db.orm.$count(plans, and(eq(plans.account, account), eq(plans.id, id)))) > 0;
}

/** A plan raises the account's version. That gives it a unique id, and keeps two processes from exceeding the limit together. */
export async function createPlan(gate: Gate, actor: Actor, { account, expiryDays, ...terms }: NewPlan): Promise<Plan> {
  authorize(actor, "propose", account);
  return transactOnQuota(gate, actor, account, async (draft) => {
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

/** Cancelling a plan that has already ended changes nothing. */
export async function cancelPlan(gate: Gate, actor: Actor, { account, id }: { account: string; id: string }): Promise<void> {
  authorize(actor, "propose", account);
  const { db } = gate.store;
  await transactOnQuota(gate, actor, account, async (draft) => {
    if (!(await planExists(db, account, id))) throw refusal("not_found", "The account has no plan with that id.");
    const active = await activePlans(db, account, draft.now);
    if (active.some((plan) => plan.id === id)) draft.emit("plan.cancelled", { planId: id, by: actor.name });
  });
}
