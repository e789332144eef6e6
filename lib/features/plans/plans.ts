import { and, eq, gt, isNull } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { plans } from "@/db/schema/plans";
import type { Plan } from "@/lib/core/plan";
import type { IsoTime } from "@/lib/core/time";

/** Neither expired nor cancelled. The highest priority comes first, and among equals the oldest. */
export async function activePlans(db: Reader, account: string, now: IsoTime): Promise<Plan[]> {
  const rows = await db.orm
    .select({ plan: plans.plan })
    .from(plans)
    .where(and(eq(plans.account, account), gt(plans.expiresAt, now), isNull(plans.cancelledSeq)))
    .orderBy(plans.seq);
  return rows.map(({ plan }) => JSON.parse(plan) as Plan).sort((a, b) => b.priority - a.priority);
}

export async function planExists(db: Reader, account: string, id: string): Promise<boolean> {
  return (await db.orm.$count(plans, and(eq(plans.account, account), eq(plans.id, id)))) > 0;
}
