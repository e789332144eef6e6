import { desc, eq } from "drizzle-orm";
import { type Database, isConflict, type Reader, type Statement } from "@/db/database";
import { readEventHeader, readHead, requireNoEventAfter } from "@/db/log";
import { auditDays, interimCheckpoints } from "@/db/schema";
import type { Store } from "@/db/store";
import { type Actor, authorize } from "@/lib/core/actor";
import { JUMP_MS } from "@/lib/core/clock-jump";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import { type Clock, type IsoTime, iso, msOf } from "@/lib/core/time";
import type { Desk } from "@/lib/gate/desk";
import { type SigningKey, signCheckpoint } from "./checkpoint";
import { parseCheckpoint, storeCheckpoint } from "./checkpoints";
import { dayTree, readLeaves } from "./day-tree";
import type { Checkpoint, DayRoot } from "./format";
import { activeKey } from "./keys";
import type { SignedHead, Signer } from "./signing-key";

export interface SealedDay extends DayRoot {
  /** Signed at the day's last event. */
  checkpoint: Checkpoint;
}

type OpenDay = Pick<DayRoot, "day" | "firstSeq" | "prevRoot">;

const MAX_RACES_LOST = 20;

const utcDayOf = (time: IsoTime): string => time.slice(0, 10);
const parseDay = (row: typeof auditDays.$inferSelect): SealedDay => ({ ...row, checkpoint: parseCheckpoint(row) });

/** Null for a day that is not sealed: it has not ended, or had no events. */
export async function readDay(db: Reader, date: string): Promise<SealedDay | null> {
  const [row] = await db.orm.select().from(auditDays).where(eq(auditDays.day, date));
  return row ? parseDay(row) : null;
}

/** The sealed days, oldest first. */
export async function listDays(db: Reader): Promise<SealedDay[]> {
  return (await db.orm.select().from(auditDays).orderBy(auditDays.day)).map(parseDay);
}

async function dayOfEvent(db: Reader, seq: number): Promise<string> {
  const row = await readEventHeader(db, seq);
  if (!row) throw refusal("state_unavailable", `The log lacks event ${seq}. Run "countersign audit verify".`);
  return utcDayOf(row.at);
}

/** The first day that is not sealed. It always has an event: the first key, or the seal of the day before. */
async function openDay(db: Reader): Promise<OpenDay> {
  const [last] = await db.orm.select().from(auditDays).orderBy(desc(auditDays.day)).limit(1);
  const firstSeq = (last?.lastSeq ?? 0) + 1;
  return { day: await dayOfEvent(db, firstSeq), firstSeq, prevRoot: last?.root ?? GENESIS_HASH };
}

/** `at` never goes back, so a day's end is found by halving, with no index. */
async function lastSeqOf(db: Reader, { day, firstSeq }: OpenDay, headSeq: number): Promise<number> {
  let [low, high] = [firstSeq, headSeq];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((await dayOfEvent(db, middle)) <= day) low = middle;
    else high = middle - 1;
  }
  return low;
}

export async function logMatchesSigned(db: Database, signed: SignedHead): Promise<boolean> {
  const event = await readEventHeader(db, signed.seq);
  if (event?.hash !== signed.head) return false;
  if ((await dayTree(db, signed, { cached: true })).tree.root === signed.root) return true;
  // The fault may be in the cache alone.
  const { tree, toCache } = await dayTree(db, signed, { cached: false });
  if (tree.root === signed.root) await db.commit(toCache);
  return tree.root === signed.root;
}

/** The signing key. Refuses if the log differs from the last checkpoint that was signed. */
async function keyForIntactLog(store: Store, signer: Signer, clock: Clock): Promise<SigningKey> {
  const { db } = store;
  const lastSignedFile = signer.lastSignedFile(db.location);
  const last = await lastSignedFile.last();
  if (last) {
    if (!(await logMatchesSigned(db, last))) {
      throw refusal(
        "state_unavailable",
        `Nothing was signed: the log up to event ${last.seq} is no longer what was signed in ${lastSignedFile.place}. ` +
          "If you replaced the database by hand or started afresh, move that file away and keep it. Otherwise the log was cut or rewritten.",
      );
    }
  }
  return activeKey(store, signer, clock);
}

async function signSpan(
  db: Reader,
  span: OpenDay & { seq: number },
  key: SigningKey,
  { cached, signedAt }: { cached: boolean; signedAt: IsoTime },
): Promise<{ checkpoint: Checkpoint; statements: Statement[] }> {
  const { tree, toCache } = await dayTree(db, span, { cached });
  const [head = ""] = await readLeaves(db, span.seq, span.seq);
  const checkpoint = signCheckpoint({ ...span, head, root: tree.root, signedAt }, key);
  return { checkpoint, statements: [...toCache, storeCheckpoint(checkpoint)] };
}

/** Seals every day that has ended, each with a signed checkpoint in the log. Returns those that this call sealed. */
export async function sealDays(store: Store, signer: Signer, clock: Clock): Promise<SealedDay[]> {
  const { db } = store;
  const sealed: SealedDay[] = [];
  if ((await readHead(db)).seq === 0) return sealed;
  for (let lost = 0; lost < MAX_RACES_LOST; ) {
    const open = await openDay(db);
    const now = iso(clock.nowMs());
    const at = await store.logClock.nextAt(await readHead(db));
    if (open.day >= utcDayOf(at)) return sealed;
    const key = await keyForIntactLog(store, signer, clock);
    const seq = await lastSeqOf(db, open, (await readHead(db)).seq);
    // A seal is permanent, so it is hashed from the events and never from the cache.
    const { checkpoint, statements } = await signSpan(db, { ...open, seq }, key, { cached: false, signedAt: now });
    try {
      // A process with a slower clock may have added to the day since it was read.
      await store.append([newEvent("day.sealed", now, { checkpoint })], [...statements, requireNoEventAfter(seq, open.day)]);
    } catch (error) {
      if (!isConflict(error)) throw error;
      lost += 1;
      continue;
    }
    await signer.lastSignedFile(db.location).keep(checkpoint);
    sealed.push({ ...open, lastSeq: seq, root: checkpoint.root, checkpoint });
  }
  throw refusal("storage_unavailable", "The day could not be sealed: other processes kept adding to it. Check their clocks.");
}

/** The seal or interim checkpoint that is furthest in the log. */
async function lastDailyCheckpoint(db: Reader): Promise<Checkpoint | undefined> {
  const [seal] = await db.orm.select().from(auditDays).orderBy(desc(auditDays.day)).limit(1);
  const [interim] = await db.orm.select().from(interimCheckpoints).orderBy(desc(interimCheckpoints.lastSeq)).limit(1);
  const last = interim && interim.lastSeq > (seal?.lastSeq ?? 0) ? interim : seal;
  return last && parseCheckpoint(last);
}

/**
 * A log that is dated in the future stays in one day until the clock gets there. Meanwhile each day by the clock ends with an
 * interim checkpoint, which is published and timestamped as a seal is. Gives the one that this call signed.
 */
export async function signInterim(store: Store, signer: Signer, clock: Clock): Promise<Checkpoint | null> {
  const now = iso(clock.nowMs());
  if (!(msOf((await readHead(store.db)).at) - msOf(now) > JUMP_MS)) return null;
  const last = await lastDailyCheckpoint(store.db);
  if (last && utcDayOf(last.signedAt) === utcDayOf(now)) return null;
  const checkpoint = await checkpointNow(store, signer, clock);
  await store.append([newEvent("interim.signed", now, { checkpoint })]);
  return checkpoint;
}

export async function listInterimCheckpoints(db: Reader): Promise<Checkpoint[]> {
  const { checkpoint, lastSeq } = interimCheckpoints;
  return (await db.orm.select({ checkpoint }).from(interimCheckpoints).orderBy(lastSeq)).map(parseCheckpoint);
}

/** Signs the log as it stands, after sealing the days that have ended. The checkpoint itself adds no event. */
export async function checkpointNow(store: Store, signer: Signer, clock: Clock): Promise<Checkpoint> {
  const { db } = store;
  const key = await keyForIntactLog(store, signer, clock);
  await sealDays(store, signer, clock);
  const open = await openDay(db);
  // Midnight may have passed since the sealing, and a tree never spans two days.
  const seq = await lastSeqOf(db, open, (await readHead(db)).seq);
  const { checkpoint, statements } = await signSpan(db, { ...open, seq }, key, { cached: true, signedAt: iso(clock.nowMs()) });
  await db.commit(statements);
  await signer.lastSignedFile(db.location).keep(checkpoint);
  return checkpoint;
}

/** Whoever may read may ask for a checkpoint, as every export does. */
export async function signLog({ store, gate }: Desk, signer: Signer, actor: Actor): Promise<Checkpoint> {
  authorize(actor, "read");
  return checkpointNow(store, signer, gate.clock);
}
