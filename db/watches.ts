import { and, desc, eq, exists, gte, max, notExists, sql } from "drizzle-orm";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import { build, type Database, type Reader } from "./database";
import { accounts, watches } from "./schema";

/** Longer than a restart, or a change of lease holder. */
export const UNWATCHED_AFTER_SECONDS = 60;

export interface UnwatchedPeriod {
  from: IsoTime;
  /** Null while it lasts. */
  to: IsoTime | null;
}

/** Notes that a pass over the accounts has just ended. Until there is an account, there is nothing to watch. */
export function notePass(db: Database, now: IsoTime): Promise<void> {
  const isLatest = eq(watches.id, build.select({ id: max(watches.id) }).from(watches));
  const goesOn = build
    .select()
    .from(watches)
    .where(and(isLatest, gte(watches.lastPassAt, plusSeconds(now, -UNWATCHED_AFTER_SECONDS))));
  const startsAnew = and(exists(build.select({ id: accounts.id }).from(accounts)), notExists(goesOn));
  return db.commit([
    build.insert(watches).select(sql`SELECT NULL, ${now}, ${now} WHERE ${startsAnew}`),
    build.update(watches).set({ lastPassAt: now }).where(isLatest),
  ]);
}

/** The newest first. Null if no pass was ever made. */
export async function listUnwatched(db: Reader, now: IsoTime, limit: number): Promise<UnwatchedPeriod[] | null> {
  const latest = await db.orm
    .select()
    .from(watches)
    .orderBy(desc(watches.id))
    .limit(limit + 1);
  if (latest.length === 0) return null;
  return latest
    .map(({ lastPassAt }, index) => ({ from: lastPassAt, to: latest[index - 1]?.firstPassAt ?? null }))
    .filter(({ from, to }) => to !== null || from < plusSeconds(now, -UNWATCHED_AFTER_SECONDS))
    .slice(0, limit);
}
