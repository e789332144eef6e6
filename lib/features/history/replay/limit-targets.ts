import type { Database } from "@/db/database";
import { withinReach } from "@/db/filters";
import { accounts } from "@/db/schema/views";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import { stateField } from "@/lib/features/accounts";
import type { SizeLimit } from "./adopt-limit";

/** An account that could adopt a limit on size after losses, and the one that it has now. */
export interface LimitTarget {
  id: string;
  evidence: EvidenceLevel;
  version: number;
  limit: SizeLimit | null;
}

export async function listLimitTargets(db: Database, actor: Actor): Promise<LimitTarget[]> {
  authorize(actor, "read");
  const limit = stateField("mandate.rules.maxSizeAfterLosses").mapWith((json): SizeLimit | null => JSON.parse(json));
  return db.orm
    .select({ id: accounts.id, evidence: accounts.evidence, version: stateField<number>("mandate.version"), limit })
    .from(accounts)
    .where(withinReach(actor, accounts.id))
    .orderBy(accounts.id);
}
