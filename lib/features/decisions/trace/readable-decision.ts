import type { Database } from "@/db/database";
import { type DecisionRecord, loadDecisionRecord } from "@/db/decision-record";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";

/** Null for a decision that does not exist and for one outside the actor's accounts alike. */
export async function findReadable(db: Database, actor: Actor, id: string): Promise<DecisionRecord | null> {
  authorize(actor, "read");
  const record = await loadDecisionRecord(db, id);
  return record && reaches(actor, record.account) ? record : null;
}

export async function requireReadable(db: Database, actor: Actor, id: string): Promise<DecisionRecord> {
  const record = await findReadable(db, actor, id);
  if (!record) throw refusal("not_found", "There is no such decision.");
  return record;
}
