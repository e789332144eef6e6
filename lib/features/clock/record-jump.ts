import { eq, gt, sql } from "drizzle-orm";
import { build, type Database, isConflict, type Statement } from "@/db/database";
import { readHead } from "@/db/log";
import { doubtedOffsetMs, latestJump, type RecordedJump } from "@/db/log-clock";
import {
  auditTargets,
  clockJumps,
  passwordLinks,
  preconditions,
  researchWork,
  sessions,
  setupTokens,
  signInAttempts,
  timestampRetries,
  watches,
} from "@/db/schema";
import { type ClockJump, DOUBT_MS, JUMP_MS } from "@/lib/core/clock-jump";
import { newEvent } from "@/lib/core/events/events";
import { DAY_MS, iso, isRecent, msOf } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import type { ClockWatch } from "./watch";

/** Times outside the log that the clock wrote while it was ahead. Each would block something, or let it last too long. */
function forgetFutureTimes(nowMs: number): Statement[] {
  const now = iso(nowMs);
  const linksEndMs = nowMs + DAY_MS;
  return [
    build.update(auditTargets).set({ dueAt: now }).where(gt(auditTargets.dueAt, now)),
    build.update(timestampRetries).set({ retryAt: now }).where(gt(timestampRetries.retryAt, now)),
    build.update(signInAttempts).set({ at: nowMs }).where(gt(signInAttempts.at, nowMs)),
    build.update(passwordLinks).set({ expiresAt: linksEndMs }).where(gt(passwordLinks.expiresAt, linksEndMs)),
    build
      .update(setupTokens)
      .set({ expiresAt: new Date(linksEndMs) })
      .where(gt(setupTokens.expiresAt, new Date(linksEndMs))),
    build
      .update(researchWork)
      .set({ leaseUntilMs: nowMs + JUMP_MS })
      .where(gt(researchWork.leaseUntilMs, nowMs + JUMP_MS)),
    build.delete(sessions).where(gt(sessions.createdAt, new Date(nowMs))),
  ];
}

/** A jump forward looks like a time in which nothing watched the accounts. Once the clock is back, it is known to be none. */
const rejoinWatches = (now: string): Statement[] => [
  build.delete(watches).where(gt(watches.firstPassAt, now)),
  build
    .update(watches)
    .set({ lastPassAt: now })
    .where(eq(watches.id, sql`(SELECT max(id) FROM ${watches})`)),
];

/** Runs after the new jump's own row is written. */
const requireOnlyJumpAfter = (seq: number): Statement =>
  build.insert(preconditions).select(sql`SELECT NULL WHERE (SELECT count(*) FROM ${clockJumps} WHERE seq > ${seq}) > 1`);

/** Whether a date in the future is news. A lead that is already recorded is news again only if it grows, or a day after its end. */
function isAheadUnnoticed(headAt: string, last: RecordedJump | undefined, nowMs: number): boolean {
  if (last && msOf(last.time) - nowMs > JUMP_MS) return true;
  const leadMs = msOf(headAt) - nowMs;
  if (!(leadMs > JUMP_MS)) return false;
  return !last || leadMs > msOf(last.logAt) - msOf(last.time) + JUMP_MS || nowMs > msOf(last.logAt) + DAY_MS;
}

/**
 * The part of the last jump's offset that a new jump takes over. A jump forward is left out after a day of running time, or the
 * log of a virtual machine that is paused every night would never catch up. `beforeMs` is the time by the clock from before.
 */
async function offsetToCarry(db: Database, last: RecordedJump | undefined, beforeMs: number): Promise<number> {
  const offsetMs = doubtedOffsetMs(last, beforeMs);
  let [jump, thenMs, forwardMs] = [last, beforeMs, 0];
  while (jump?.byMs && forwardMs < offsetMs && thenMs - msOf(jump.time) < DOUBT_MS) {
    forwardMs += Math.max(jump.byMs, 0);
    thenMs -= jump.byMs;
    jump = await latestJump(db, jump.seq);
  }
  return Math.min(offsetMs, forwardMs);
}

/** Records a jump that the watch has seen, or that the log's dates show. Gives it, unless there is none or another server was first. */
export async function recordClockJump({ store, clock }: Gate, watch: ClockWatch): Promise<RecordedJump | undefined> {
  const { db } = store;
  const [head, last] = [await readHead(db), await latestJump(db)];
  const seenMs = watch.unrecordedMs();
  const nowMs = clock.nowMs();
  // Servers on one machine all see the same jump.
  const isRepeat = last?.byMs && Math.abs(last.byMs - seenMs) <= JUMP_MS && isRecent(msOf(last.time), nowMs, JUMP_MS);
  if (seenMs !== 0 && (isRepeat || Math.abs(seenMs) <= JUMP_MS)) return void watch.markRecorded(seenMs);
  if (seenMs === 0 && !isAheadUnnoticed(head.at, last, nowMs)) return undefined;

  const earlierMs = seenMs === 0 ? 0 : await offsetToCarry(db, last, nowMs - seenMs);
  const jump: ClockJump = { byMs: seenMs || null, offsetMs: earlierMs + seenMs };
  const repairs = seenMs > 0 ? [] : [...forgetFutureTimes(nowMs), ...(earlierMs > JUMP_MS ? rejoinWatches(iso(nowMs)) : [])];
  try {
    await store.append([newEvent("clock.jumped", iso(nowMs), jump)], [requireOnlyJumpAfter(last?.seq ?? 0), ...repairs]);
  } catch (error) {
    if (isConflict(error)) return undefined;
    throw error;
  }
  watch.markRecorded(seenMs);
  return latestJump(db);
}
