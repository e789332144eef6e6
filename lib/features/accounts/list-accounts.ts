import type { Database } from "@/db/database";
import { accounts } from "@/db/schema/views";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";

export interface AccountRow {
  id: string;
  evidence: EvidenceLevel;
}

export async function listAccounts(db: Database, actor: Actor): Promise<AccountRow[]> {
  authorize(actor, "read");
  const rows = await db.orm.select({ id: accounts.id, evidence: accounts.evidence }).from(accounts).orderBy(accounts.id);
  return rows.filter(({ id }) => reaches(actor, id));
}
