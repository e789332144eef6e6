import { and, desc, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import { DOUBT_MS, JUMP_MS } from "@/lib/core/clock-jump";
import { type Clock, type IsoTime, iso, msOf } from "@/lib/core/time";
import type { Database } from "./database";
import { prepared } from "./filters";
import type { Head } from "./log";
import { clockJumps } from "./schema";

export type RecordedJump = typeof clockJumps.$inferSelect;

function latestWhere(condition?: SQL) {
  const query = prepared(({ orm }) =>
    orm
      .select()
      .from(clockJumps)
      .where(and(lt(clockJumps.seq, sql.placeholder("beforeSeq")), condition))
      .orderBy(desc(clockJumps.seq))
      .limit(1),
  );
  return (db: Database, beforeSeq = Number.MAX_SAFE_INTEGER): Promise<RecordedJump | undefined> => query(db).get({ beforeSeq });
}

export const latestJump = latestWhere();
export const latestJumpBack = latestWhere(or(isNull(clockJumps.byMs), lt(clockJumps.byMs, 0)));

/** The jump's offset while it is in doubt, and 0 after. */
export function doubtedOffsetMs(jump: RecordedJump | undefined, nowMs: number): number {
  if (!jump || jump.confirmedBy !== null) return 0;
  const ageMs = nowMs - msOf(jump.time);
  return ageMs > -JUMP_MS && ageMs < DOUBT_MS ? jump.offsetMs : 0;
}

/**
 * Dates the log. A date that lags can catch up, but one in the future can never be taken back. So after a jump forward, every
 * process that shares the database keeps to the time from before, for as long as the jump is in doubt.
 */
export class LogClock {
  /** The jumps that this process has seen, and has yet to record. A server that watches its clock sets it. */
  unrecordedMs: () => number = () => 0;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /** The `at` of an event that is appended now. */
  async nextAt(head: Head): Promise<IsoTime> {
    const nowMs = this.clock.nowMs();
    let leadMs = 0;
    // A log that is this close to the clock is not being held back, which spares a busy writer the query.
    if (nowMs - msOf(head.at) > JUMP_MS) {
      const unrecordedMs = this.unrecordedMs();
      leadMs = unrecordedMs + doubtedOffsetMs(await latestJump(this.db), nowMs - unrecordedMs);
    }
    return iso(Math.max(leadMs > JUMP_MS ? nowMs - leadMs : nowMs, msOf(head.at) || 0));
  }
}
