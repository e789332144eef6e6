import type { Reader } from "@/db/database";
import type { Plan } from "@/lib/core/plan";
import type { IsoTime } from "@/lib/core/time";

/** Neither expired nor cancelled. The highest priority comes first, and among equals the oldest. */
export async function activePlans(db: Reader, account: string, now: IsoTime): Promise<Plan[]> {
  const rows = await db.all<{ plan: string }>(
    "SELECT plan FROM plans WHERE account = ? AND expires_at > ? AND cancelled_seq IS NULL ORDER BY seq",
    [account, now],
  );
  return rows.map(({ plan }) => JSON.parse(plan) as Plan).sort((a, b) => b.priority - a.priority);
}

export async function planExists(db: Reader, account: string, id: string): Promise<boolean> {
  return (await db.all("SELECT 1 FROM plans WHERE account = ? AND id = ?", [account, id])).length > 0;
}
