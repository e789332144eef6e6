import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { Database, Reader } from "./database";

/** Longer than a restart, or a change of lease holder. */
export const UNWATCHED_AFTER_SECONDS = 60;

export interface UnwatchedPeriod {
  from: IsoTime;
  /** Null while it lasts. */
  to: IsoTime | null;
}

const IS_LATEST = "id = (SELECT max(id) FROM watches)";

/** Notes that a pass over the accounts has just ended. Until there is an account, there is nothing to watch. */
export function notePass(db: Database, now: IsoTime): Promise<void> {
  return db.commit([
    {
      sql: `INSERT INTO watches (first_pass_at, last_pass_at) SELECT ?1, ?1
            WHERE EXISTS (SELECT 1 FROM accounts) AND NOT EXISTS (SELECT 1 FROM watches WHERE ${IS_LATEST} AND last_pass_at >= ?2)`,
      args: [now, plusSeconds(now, -UNWATCHED_AFTER_SECONDS)],
    },
    { sql: `UPDATE watches SET last_pass_at = ? WHERE ${IS_LATEST}`, args: [now] },
  ]);
}

/** The newest first. Null if no pass was ever made. */
export async function listUnwatched(db: Reader, now: IsoTime, limit: number): Promise<UnwatchedPeriod[] | null> {
  const watches = await db.all<{ first: IsoTime; last: IsoTime }>(
    "SELECT first_pass_at AS first, last_pass_at AS last FROM watches ORDER BY id DESC LIMIT ?",
    [limit + 1],
  );
  if (watches.length === 0) return null;
  return watches
    .map(({ last }, index) => ({ from: last, to: watches[index - 1]?.first ?? null }))
    .filter(({ from, to }) => to !== null || from < plusSeconds(now, -UNWATCHED_AFTER_SECONDS))
    .slice(0, limit);
}
