import type { Database } from "@/db/database";
import { accountCondition, allOf, type Condition } from "@/db/filters";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { STANDING_TRADE } from "@/lib/features/history";
import type { RecordRef, TrailFilter } from "./record";

/** Proposals and closed trades within the actor's reach, newest first. The limit comes after the dates. */
export async function findAuditRecords(db: Database, actor: Actor, filter: TrailFilter): Promise<RecordRef[]> {
  const { account, id, strategy, start, end, limit } = filter;
  authorize(actor, "read", account);
  if (account !== undefined && !(await db.get("SELECT 1 FROM accounts WHERE id = ?", [account]))) {
    throw refusal("not_found", `account: there is no account ${account}.`);
  }
  const matching = (time: string): Condition[] => [
    accountCondition(actor, account),
    ["id = ?", id],
    ["strategy = ?", strategy],
    [`${time} >= ?`, start],
    [`${time} < ?`, end],
  ];
  const decisions = allOf([...matching("at"), ["kind = 'proposal'"]]);
  const trades = allOf([...matching("closed_at"), [STANDING_TRADE, Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER]]);
  const rows = await db.all<RecordRef>(
    `SELECT 'decision' AS kind, seq AS key, at FROM decisions WHERE ${decisions.where}
     UNION ALL SELECT 'trade', key, closed_at FROM trades t WHERE ${trades.where}
     ORDER BY 3 DESC, 2 DESC LIMIT ?`,
    [...decisions.args, ...trades.args, limit],
  );
  return rows.map(({ kind, key }) => ({ kind, key }));
}
