import type { Database } from "@/db/database";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import type { AccountConfig } from "@/lib/core/state/account-config";
import type { AccountState } from "@/lib/core/state/account-state";

/** Null for an account that does not exist and for one outside the actor's reach alike. */
export async function loadAccountState(db: Database, actor: Actor, account: string): Promise<AccountState | null> {
  authorize(actor, "read");
  if (!reaches(actor, account)) return null;
  const row = await db.get<{ state: string }>("SELECT state FROM accounts WHERE id = ?", [account]);
  return row ? JSON.parse(row.state) : null;
}

export async function readAccountConfig(
  db: Database,
  actor: Actor,
  { account }: { account: string },
): Promise<AccountConfig | null> {
  return (await loadAccountState(db, actor, account))?.config ?? null;
}

/** A condition that keeps `column` to the actor's accounts, or to the one asked for among them. */
export function withinReach(actor: Actor, column: string, account?: string): { sql: string; args: string[] } {
  if (account !== undefined && reaches(actor, account)) return { sql: `${column} = ?`, args: [account] };
  const ids = account === undefined ? actor.accounts : [];
  if (ids === null) return { sql: "1", args: [] };
  return { sql: `${column} IN (SELECT value FROM json_each(?))`, args: [JSON.stringify(ids)] };
}
