import { z } from "zod";
import type { Database } from "@/db/database";
import { type DecisionRecord, loadDecisionRecord } from "@/db/decision-record";
import { type Recomputation, recomputeDecision } from "@/db/recompute";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";

/** Null for a decision that does not exist and for one outside the actor's accounts alike. */
export async function findReadableDecision(db: Database, actor: Actor, id: string): Promise<DecisionRecord | null> {
  authorize(actor, "read");
  const record = await loadDecisionRecord(db, id);
  return record && reaches(actor, record.account) ? record : null;
}

export async function requireReadableDecision(db: Database, actor: Actor, id: string): Promise<DecisionRecord> {
  const record = await findReadableDecision(db, actor, id);
  if (!record) throw refusal("not_found", "There is no such decision.");
  return record;
}

export const recomputeSchema = z.strictObject({ id: labelSchema });

export async function recompute(db: Database, actor: Actor, { id }: { id: string }): Promise<Recomputation[]> {
  return recomputeDecision(db, await requireReadableDecision(db, actor, id));
}
