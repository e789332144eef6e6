import type { Reader } from "@/db/database";
import type { Plan } from "@/lib/core/plan";
import type { IsoTime } from "@/lib/core/time";

const KNOWN = "account = ? AND (import_id IS NULL OR import_id IN (SELECT id FROM history_imports))";

/** Neither expired nor cancelled. The highest priority comes first, and among equals the oldest. */
export async function activePlans(db: Reader, account: string, now: IsoTime): Promise<Plan[]> {
  const rows = await db.all<{ plan: string }>(
    `SELECT plan FROM plans WHERE ${KNOWN} AND (expires_at IS NULL OR expires_at > ?) AND cancelled_seq IS NULL ORDER BY seq, id`,
    [account, now],
  );
  return rows.map(({ plan }) => JSON.parse(plan) as Plan).sort((a, b) => b.priority - a.priority);
}

export async function planExists(db: Reader, account: string, id: string): Promise<boolean> {
  return (await db.all(`SELECT 1 FROM plans WHERE ${KNOWN} AND id = ?`, [account, id])).length > 0;
}
