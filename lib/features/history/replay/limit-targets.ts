import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import { withinReach } from "@/lib/features/accounts";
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
  const reach = withinReach(actor, "id");
  const rows = await db.all<Omit<LimitTarget, "limit"> & { rule: string | null }>(
    `SELECT id, evidence, state ->> '$.mandate.version' AS version, state ->> '$.mandate.rules.maxSizeAfterLosses' AS rule
     FROM accounts WHERE ${reach.sql} ORDER BY id`,
    reach.args,
  );
  return rows.map(({ rule, ...row }) => ({ ...row, limit: rule ? JSON.parse(rule) : null }));
}
