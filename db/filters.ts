import type { Actor } from "@/lib/core/actor";
import type { SqlValue } from "./database";

/** A piece of SQL followed by its arguments. With an undefined argument it is left out. */
export type Condition = readonly [sql: string, ...args: (SqlValue | undefined)[]];

export function allOf(conditions: readonly Condition[]): { where: string; args: SqlValue[] } {
  const given = conditions.filter((condition) => !condition.includes(undefined));
  return {
    where: given.map(([sql]) => sql).join(" AND ") || "TRUE",
    args: given.flatMap(([, ...args]) => args as SqlValue[]),
  };
}

/** The one account asked for, which the caller has authorized, or else those within reach. */
export function accountCondition(actor: Actor, account: string | undefined): Condition {
  if (account !== undefined) return ["account = ?", account];
  return ["account IN (SELECT value FROM json_each(?))", actor.accounts ? JSON.stringify(actor.accounts) : undefined];
}
