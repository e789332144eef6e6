import { and, desc, eq, exists, gt, gte, lte, max, not, notExists, or, type SQL, sql } from "drizzle-orm";
import { type IsoTime, msOf, plusSeconds, SECOND_MS } from "@/lib/core/time";
import { build, type Database, type Reader, type Statement } from "./database";
import { accounts, leases, lifeSigns, watches } from "./schema";

export const LEASE_MS = 10_000;

export interface LeaseClaim {
  name: string;
  /** Unique to one process. */
  holder: string;
  /** Gives way to any claim that is not one. */
  standIn: boolean;
}

/** Takes the lease or renews it, for LEASE_MS. False while another holds it, which costs one read. */
export async function claimLease(db: Database, { name, holder, standIn }: LeaseClaim, nowMs: number): Promise<boolean> {
  const isTakeable = or(
    eq(leases.holder, holder),
    gt(leases.standIn, standIn),
    lte(leases.expiresAtMs, nowMs),
    // An expiry too far ahead was written by a wrong clock, and waiting for it could stop the work for good.
    gt(leases.expiresAtMs, nowMs + 2 * LEASE_MS),
  ) as SQL;
  const leaseIs = async (condition: SQL): Promise<boolean> =>
    (
      await db.orm
        .select()
        .from(leases)
        .where(and(eq(leases.name, name), condition))
    ).length > 0;
  if (await leaseIs(not(isTakeable))) return false;
  const set = { holder, standIn, expiresAtMs: nowMs + LEASE_MS };
  await db.commit([
    build
      .insert(leases)
      .values({ name, ...set })
      .onConflictDoUpdate({ target: leases.name, set, setWhere: isTakeable }),
  ]);
  return leaseIs(eq(leases.holder, holder));
}

export async function isLeased(db: Reader, name: string, nowMs: number): Promise<boolean> {
  const stands = and(eq(leases.name, name), gt(leases.expiresAtMs, nowMs), lte(leases.expiresAtMs, nowMs + 2 * LEASE_MS));
  return (await db.orm.select().from(leases).where(stands)).length > 0;
}

export function releaseLease(db: Database, { name, holder }: LeaseClaim): Promise<void> {
  return db.commit([build.delete(leases).where(and(eq(leases.name, name), eq(leases.holder, holder)))]);
}

/** Longer than a restart, or a change of lease holder. */
export const UNWATCHED_AFTER_SECONDS = 60;

export interface UnwatchedPeriod {
  from: IsoTime;
  /** Null while it lasts. */
  to: IsoTime | null;
}

const noteLifeSign = (name: typeof lifeSigns.$inferInsert.name, at: IsoTime): Statement =>
  build.insert(lifeSigns).values({ name, at }).onConflictDoUpdate({ target: lifeSigns.name, set: { at } });

/** Throws unless the database takes a write. */
export const tryWrite = (db: Database, now: IsoTime): Promise<void> => db.commit([noteLifeSign("write", now)]);

/** Whether any server has lately made a pass in which no account failed. */
export async function isWatched(db: Reader, now: IsoTime): Promise<boolean> {
  const pass = await db.orm.select().from(lifeSigns).where(eq(lifeSigns.name, "whole pass")).get();
  return pass !== undefined && Math.abs(msOf(now) - msOf(pass.at)) <= UNWATCHED_AFTER_SECONDS * SECOND_MS;
}

/** Notes that a pass over the accounts has just ended. Until there is an account, there is nothing to watch. */
export function notePass(db: Database, now: IsoTime, { isWhole = false } = {}): Promise<void> {
  const isLatest = eq(watches.id, build.select({ id: max(watches.id) }).from(watches));
  const goesOn = build
    .select()
    .from(watches)
    .where(and(isLatest, gte(watches.lastPassAt, plusSeconds(now, -UNWATCHED_AFTER_SECONDS))));
  const startsAnew = and(exists(build.select({ id: accounts.id }).from(accounts)), notExists(goesOn));
  return db.commit([
    build.insert(watches).select(sql`SELECT NULL, ${now}, ${now} WHERE ${startsAnew}`),
    build.update(watches).set({ lastPassAt: now }).where(isLatest),
    ...(isWhole ? [noteLifeSign("whole pass", now)] : []),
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

/** Those that reach into this time, both ends included, in no order. `id` is that of the watch that each follows. */
export function unwatchedBetween(
  db: Reader,
  from: IsoTime,
  to: IsoTime,
  now: IsoTime,
): Promise<(UnwatchedPeriod & { id: number })[]> {
  return db.all(
    `SELECT * FROM (SELECT id, last_pass_at AS "from", lead(first_pass_at) OVER (ORDER BY id) AS "to" FROM watches)
     WHERE "from" <= ?2 AND iif("to" IS NULL, "from" < ?4 AND ?3 > ?1, "to" > ?1)`,
    [from, to, now, plusSeconds(now, -UNWATCHED_AFTER_SECONDS)],
  );
}
