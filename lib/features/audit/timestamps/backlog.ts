import { desc, isNull, notInArray } from "drizzle-orm";
import { build, type Database } from "@/db/database";
import { columnsOf } from "@/db/filters";
import { auditDays, interimCheckpoints, timestampRetries, timestamps } from "@/db/schema";
import type { Store } from "@/db/store";
import { type Actor, authorize } from "@/lib/core/actor";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import { PRESET, requestToken } from "./request-token";
import { listInterimTimestamps, readAuthority, readFailure } from "./stored";

const DAYS_PER_PASS = 20;
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 3_600_000;

/** Newest first, because the newest root vouches for every event before it. */
async function readBacklog(db: Database) {
  const seals = await db.orm
    .select(columnsOf(auditDays, "day", "root", "lastSeq"))
    .from(auditDays)
    .where(notInArray(auditDays.day, build.select({ day: timestamps.day }).from(timestamps)));
  const interim = await db.orm
    .select(columnsOf(interimCheckpoints, "day", "root", "lastSeq"))
    .from(interimCheckpoints)
    .where(isNull(interimCheckpoints.token));
  return [...seals.map((row) => ({ ...row, isInterim: false })), ...interim.map((row) => ({ ...row, isInterim: true }))].sort(
    (a, b) => b.lastSeq - a.lastSeq,
  );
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
  for (const { day, root, lastSeq, isInterim } of (await readBacklog(db)).slice(0, DAYS_PER_PASS)) {
    if ((await readAuthority(db))?.seq !== authority.seq) break;
    const answer = await requestToken(authority, root, stop);
    if (!answer.ok) {
      if (!stop?.aborted) await noteFailure(db, clock, authority.seq, answer.message);
      break;
    }
    const { token, time: stampedAt, signer } = answer;
    const stamp = { token, stampedAt, signer, authoritySeq: authority.seq };
    const event = isInterim
      ? newEvent("interim.timestamped", iso(clock.nowMs()), { checkpointSeq: lastSeq, ...stamp })
      : newEvent("day.timestamped", iso(clock.nowMs()), { day, root, ...stamp });
    await store.append([event], [build.delete(timestampRetries)]);
    stamped.push(day);
  }
  return stamped;
}

export async function readTimestampStatus(db: Database) {
  const authority = await readAuthority(db);
  const backlog = await readBacklog(db);
  const { day, time, signer } = timestamps;
  const [ofDay = null] = await db.orm.select({ day, time, signer }).from(timestamps).orderBy(desc(day)).limit(1);
  const interim = (await listInterimTimestamps(db)).at(-1);
  const latest =
    interim && interim.day > (ofDay?.day ?? "") ? { day: interim.day, time: interim.time, signer: interim.signer } : ofDay;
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
