import { and, eq, lt, max } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Database } from "@/db/database";
import { trades } from "@/db/schema";
import { latestTradeEvent } from "@/lib/features/history";
import type { LayerScope } from "./read-layers";

/** Characters of JSON, for each fold and database. */
const MAX_KEPT = 4_000_000;

type Fold<Result> = (db: Database, scope: LayerScope) => Promise<Result>;

async function lastCloseIn(db: Database, { account, to }: LayerScope): Promise<string | null> {
  if (to === undefined) return null;
  const [row] = await db.orm
    .select({ at: max(trades.closedAt) })
    .from(trades)
    .where(and(eq(trades.account, account), lt(trades.closedAt, to)));
  return row?.at ?? "";
}

/**
 * Keeps the results of a fold that reads only the trades in scope and gives plain JSON. Two cutoffs share a result
 * only if no trade of the account was recorded, and none closed, between them.
 */
export function cachedFold<Result>(fold: Fold<Result>): Fold<Result> {
  const caches = new WeakMap<Database, LRUCache<string, string>>();
  return async (db, scope) => {
    const cache =
      caches.get(db) ??
      new LRUCache<string, string>({ maxSize: MAX_KEPT, sizeCalculation: (json, key) => json.length + key.length });
    caches.set(db, cache);
    // The fold is pinned to this, so a trade recorded meanwhile cannot be kept under an older key.
    const knownBySeq = Math.min(scope.knownBySeq ?? Number.MAX_SAFE_INTEGER, await latestTradeEvent(db, scope.account));
    const key = JSON.stringify({ ...scope, knownBySeq, to: await lastCloseIn(db, scope) });
    const json = cache.get(key) ?? JSON.stringify(await fold(db, { ...scope, knownBySeq }));
    cache.set(key, json);
    return JSON.parse(json) as Result;
  };
}
