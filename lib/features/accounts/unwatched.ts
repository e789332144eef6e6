import { listUnwatched, type UnwatchedPeriod } from "@/db/background";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { DAY_MS, type IsoTime, iso, msOf } from "@/lib/core/time";

const MAX_PERIODS = 20;

export interface Unwatched {
  /** The newest first. */
  periods: (UnwatchedPeriod & { lengthMs: number; inLastDay: boolean })[];
  /** Whether older ones were left out. */
  more: boolean;
}

/** When no server was making passes over the accounts. Null for a database that none ever has, such as the demo's. */
export async function readUnwatched(
  db: Database,
  actor: Actor,
  _params: object,
  now: IsoTime = iso(Date.now()),
): Promise<Unwatched | null> {
  authorize(actor, "read");
  const found = await listUnwatched(db, now, MAX_PERIODS + 1);
  if (!found) return null;
  const periods = found.slice(0, MAX_PERIODS).map((period) => {
    const endMs = msOf(period.to ?? now);
    return { ...period, lengthMs: endMs - msOf(period.from), inLastDay: msOf(now) - endMs < DAY_MS };
  });
  return { periods, more: found.length > MAX_PERIODS };
}
