import { desc, notInArray } from "drizzle-orm";
import { build, type Database } from "@/db/database";
import { auditDays, timestampRetries, timestamps } from "@/db/schema";
import type { Store } from "@/db/store";
import { type Actor, authorize } from "@/lib/core/actor";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import type { DayRoot } from "../signing/format";
import { PRESET, requestToken } from "./request-token";
import { readAuthority, readFailure } from "./stored";

const DAYS_PER_PASS = 20;
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 3_600_000;

/** Newest first, because the newest root vouches for every event before it. */
function readBacklog(db: Database): Promise<Pick<DayRoot, "day" | "root">[]> {
  const { day, root } = auditDays;
  return db.orm
    .select({ day, root })
    .from(auditDays)
    .where(notInArray(day, build.select({ day: timestamps.day }).from(timestamps)))
    .orderBy(desc(day));
}

async function noteFailure(db: Database, clock: Clock, authoritySeq: number, message: string): Promise<void> {
  const earlier = (await readFailure(db, authoritySeq))?.attempts ?? 0;
  const retryAt = iso(clock.nowMs() + Math.min(FIRST_WAIT_MS * 2 ** earlier, LONGEST_WAIT_MS));
  const row = { authoritySeq, attempts: earlier + 1, message, retryAt };
  await db.orm.insert(timestampRetries).values(row).onConflictDoUpdate({ target: timestampRetries.authoritySeq, set: row });
}

interface PassOptions {
  /** Does not wait out the pause after a failure. */
  now?: boolean;
  stop?: AbortSignal;
}

/** Gives the days that it stamped. It stops at the first failure, which is kept for the status and not thrown. */
export async function stampBacklog(store: Store, clock: Clock, { now, stop }: PassOptions = {}): Promise<string[]> {
  const { db } = store;
  const authority = await readAuthority(db);
  if (!authority) return [];
  const failure = await readFailure(db, authority.seq);
  if (failure && !now && failure.retryAt > iso(clock.nowMs())) return [];

  const stamped: string[] = [];
  for (const { day, root } of (await readBacklog(db)).slice(0, DAYS_PER_PASS)) {
    if ((await readAuthority(db))?.seq !== authority.seq) break;
    const answer = await requestToken(authority, root, stop);
    if (!answer.ok) {
      if (!stop?.aborted) await noteFailure(db, clock, authority.seq, answer.message);
      break;
    }
    const { token, time: stampedAt, signer } = answer;
    const body = { day, root, token, stampedAt, signer, authoritySeq: authority.seq };
    await store.append([newEvent("day.timestamped", iso(clock.nowMs()), body)], [build.delete(timestampRetries)]);
    stamped.push(day);
  }
  return stamped;
}

export async function readTimestampStatus(db: Database) {
  const authority = await readAuthority(db);
  const backlog = await readBacklog(db);
  const { day, time, signer } = timestamps;
  const [latest = null] = await db.orm.select({ day, time, signer }).from(timestamps).orderBy(desc(day)).limit(1);
  return {
    /** The authority's address; null while timestamping is off. */
    url: authority?.url ?? null,
    preset: { name: PRESET.name, url: PRESET.url },
    /** How many days have a token. */
    stamped: await db.orm.$count(timestamps),
    latest,
    /** How many days have a root and no token. */
    backlog: backlog.length,
    oldestWaiting: backlog.at(-1)?.day ?? null,
    failure: authority && backlog.length > 0 ? await readFailure(db, authority.seq) : null,
  };
}

export type TimestampStatus = Awaited<ReturnType<typeof readTimestampStatus>>;

export async function readTimestamps(db: Database, actor: Actor, _params: Record<string, never>): Promise<TimestampStatus> {
  authorize(actor, "read");
  return readTimestampStatus(db);
}
