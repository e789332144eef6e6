import { type SQL, sql } from "drizzle-orm";
import type { Database, Reader } from "@/db/database";
import { withinReach } from "@/db/filters";
import { accounts } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import type { AccountConfig, AccountState } from "@/lib/core/state/account-state";

/** In the order of their ids. The caller keeps `where` to the accounts that may be read. */
export async function findAccountStates(db: Reader, where: SQL | undefined, limit = 1, offset = 0): Promise<AccountState[]> {
  const query = db.orm.select({ state: accounts.state }).from(accounts).where(where).orderBy(accounts.id);
  return (await query.limit(limit).offset(offset)).map(({ state }) => state);
}

/** Null for an account that does not exist and for one outside the actor's reach alike. */
export async function loadAccountState(db: Database, actor: Actor, account: string): Promise<AccountState | null> {
  authorize(actor, "read");
  return (await findAccountStates(db, withinReach(actor, accounts.id, account)))[0] ?? null;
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
