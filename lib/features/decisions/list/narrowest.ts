import type { Reader } from "@/db/database";
import { accountCondition, allOf, type Condition } from "@/db/filters";
import type { Actor } from "@/lib/core/actor";
import type { DecisionFilter } from "./list-decisions";

/** The filters that have an index and a rollup of their own. */
const INDEXED = [
  "account",
  "flag",
  "code",
  "symbol",
  "strategy",
  "agent",
  "model",
  "mandateVersion",
  "verdict",
  "evidence",
] as const;
export type Indexed = (typeof INDEXED)[number];

export interface Narrowest {
  key: Indexed;
  /** How many decisions its index holds under the value asked for. */
  size: number;
}

export const indexedIn = (actor: Actor, filter: DecisionFilter): Indexed[] =>
  INDEXED.filter((key) => filter[key] || (key === "account" && actor.accounts));

async function total(db: Reader, conditions: readonly Condition[]): Promise<number> {
  const { where, args } = allOf([["span = 'all' AND bucket = ''"], ...conditions]);
  return (await db.get<{ n: number | null }>(`SELECT sum(n) AS n FROM decision_counts WHERE ${where}`, args))?.n ?? 0;
}

/** A decision has one account, so filters that no account has both of can never meet. */
async function shareAnAccount(db: Reader, filter: DecisionFilter, keys: readonly Indexed[]): Promise<boolean> {
  const counted = `EXISTS (SELECT 1 FROM decision_counts
    WHERE account = listed.value AND span = 'all' AND bucket = '' AND dimension = ? AND value = ? AND n > 0)`;
  const { where, args } = allOf(keys.map((key): Condition => [counted, key, String(filter[key])]));
  const sql = `SELECT 1 AS found FROM decision_counts listed
    WHERE account = '' AND span = 'all' AND bucket = '' AND dimension = 'account' AND ${where} LIMIT 1`;
  return (await db.get(sql, args)) !== undefined;
}

/**
 * Of the filters given, the one whose index is shortest, by the rollups. Null if they show that no decision meets
 * them all, which a walk would learn only at the far end of an index.
 */
export async function findNarrowest(db: Reader, actor: Actor, filter: DecisionFilter): Promise<Narrowest | null> {
  const everyone: Condition = ["account = ''"];
  const scope = filter.account || actor.accounts ? accountCondition(actor, filter.account) : everyone;
  const own: Partial<Record<Indexed, Condition>> = {
    verdict: ["verdict = ?", filter.verdict],
    evidence: ["evidence = ?", filter.evidence],
  };
  let narrowest: Narrowest | null = null;
  for (const key of indexedIn(actor, filter)) {
    const ownColumn = key === "account" || key in own;
    const rollup: Condition = ["dimension = ? AND value = ?", ...(ownColumn ? ["all", ""] : [key, String(filter[key])])];
    if ((await total(db, [rollup, scope, ...Object.values(own)])) === 0) return null;
    const size = await total(db, [rollup, key === "account" ? scope : everyone, own[key] ?? ["TRUE"]]);
    if (!narrowest || size < narrowest.size) narrowest = { key, size };
  }
  const dimensions = indexedIn(actor, filter).filter((key) => key !== "account" && !(key in own));
  return dimensions.length < 2 || (await shareAnAccount(db, filter, dimensions)) ? narrowest : null;
}
