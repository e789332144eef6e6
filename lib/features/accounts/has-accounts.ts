import type { Database } from "@/db/database";
import { allOf } from "@/db/filters";
import { type Actor, authorize } from "@/lib/core/actor";

/** Whether any account is within reach. */
export async function hasAccounts(db: Database, actor: Actor): Promise<boolean> {
  authorize(actor, "read");
  const { where, args } = allOf([
    ["id IN (SELECT value FROM json_each(?))", actor.accounts ? JSON.stringify(actor.accounts) : undefined],
  ]);
  return (await db.get(`SELECT id FROM accounts WHERE ${where} LIMIT 1`, args)) !== undefined;
}
