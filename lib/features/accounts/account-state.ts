import { eq, type SQL, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { accounts } from "@/db/schema/views";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import type { AccountConfig } from "@/lib/core/state/account-config";
import type { AccountState } from "@/lib/core/state/account-state";

/** Null for an account that does not exist and for one outside the actor's reach alike. */
export async function loadAccountState(db: Database, actor: Actor, account: string): Promise<AccountState | null> {
  authorize(actor, "read");
  if (!reaches(actor, account)) return null;
  const [row] = await db.orm.select({ state: accounts.state }).from(accounts).where(eq(accounts.id, account));
  return row?.state ?? null;
}

export async function readAccountConfig(
  db: Database,
  actor: Actor,
  { account }: { account: string },
): Promise<AccountConfig | null> {
  return (await loadAccountState(db, actor, account))?.config ?? null;
}

type PathIn<Value> = Value extends readonly unknown[]
  ? never
  : Value extends object
    ? { [Key in keyof Value & string]-?: Key | `${Key}.${PathIn<Value[Key]>}` }[keyof Value & string]
    : never;

/** One field of an account's state, read by SQLite. An object or a list comes as JSON. */
export const stateField = <Value>(path: PathIn<AccountState>): SQL<Value> => sql`${accounts.state} ->> ${sql.raw(`'$.${path}'`)}`;
