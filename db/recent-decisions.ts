import type { RecentDecision } from "@/lib/core/memory/context-decisions";
import type { Database } from "./database";

/** Bounds the work of every snapshot, however long the account's history is. */
const DECISIONS_LOOKED_AT = 40;

/** The distinct kinds among the account's latest proposals, newest first. */
export async function loadRecentDecisions(db: Database, account: string): Promise<RecentDecision[]> {
  const rows = await db.all<Omit<RecentDecision, "codes"> & { codes: string }>(
    `SELECT action_type AS type, symbol, side, verdict, codes, order_status AS orderStatus
     FROM (SELECT seq, kind, action_type, symbol, side, verdict, codes, order_status FROM decisions
           WHERE account = ? ORDER BY seq DESC LIMIT ${DECISIONS_LOOKED_AT})
     WHERE kind = 'proposal' GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY max(seq) DESC`,
    [account],
  );
  return rows.map((row) => ({ ...row, codes: JSON.parse(row.codes) as RecentDecision["codes"] }));
}
