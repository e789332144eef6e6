import { existsSync } from "node:fs";
import { chmod, copyFile, mkdtemp, readdir, rename, rm, rmdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { backupDatabase, refuseIfInUse, replaceDatabase } from "@/db/backup";
import { checkDatabase, repairViews } from "@/db/checks/doctor";
import type { Database } from "@/db/database";
import { describeLocation, ensureDataDir, isRemote } from "@/db/location";
import { countEventsByType, type Head, readHead } from "@/db/log";
import { openDatabase, readDatabase } from "@/db/open";
import { Store } from "@/db/store";
import { type Actor, authorize } from "@/lib/core/actor";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import { logMatchesSigned, openSigner, type SignedHead } from "@/lib/features/audit";
import { pauseAfterRestore } from "@/lib/gate/operate/pause-after-restore";

export interface Prepared {
  /** The database to put in place. */
  file: string;
  /** The backup's last event. */
  head: Head;
  paused: string[];
  /** The newest checkpoint, if the backup does not hold what it signed. */
  lostCheckpoint: SignedHead | null;
}

interface Circumstances {
  actor: Actor;
  clock: Clock;
  lastSigned: SignedHead | null;
}

async function copyBackup(backup: string, copy: string): Promise<void> {
  const [found, journal] = await Promise.all([backup, `${backup}-wal`].map((file) => stat(file).catch(() => null)));
  if (!found?.isFile()) throw refusal("not_found", `There is no file at ${backup}.`);
  if (journal?.size) {
    throw refusal("invalid_input", `${backup} is not a whole backup: its latest changes are in ${backup}-wal.`);
  }
  await copyFile(backup, copy);
  await chmod(copy, 0o600);
}

async function soundHead(db: Database): Promise<Head> {
  const { ok, logIsSound, problems } = await checkDatabase(db);
  if (!logIsSound) throw refusal("invalid_input", `${db.location} is damaged. ${problems[0]?.message}`);
  if (!ok) await repairViews(db);
  const head = await readHead(db);
  if (head.seq === 0) throw refusal("invalid_input", `${db.location} holds no events.`);
  return head;
}

async function markRestored(db: Database, { actor, clock, lastSigned }: Circumstances): Promise<Omit<Prepared, "file">> {
  const head = await soundHead(db);
  const lostCheckpoint = lastSigned && !(await logMatchesSigned(db, lastSigned)) ? lastSigned : null;
  const store = new Store(db, clock);
  await store.append([newEvent("database.restored", iso(clock.nowMs()), { backupHead: head, lostCheckpoint, by: actor.name })]);
  return { head, lostCheckpoint, paused: await pauseAfterRestore(store, actor, iso(clock.nowMs())) };
}

/** Checks, upgrades and pauses a copy of the backup in `scratch`, so that it is never in place unpaused. */
async function prepareRestore(backup: string, scratch: string, circumstances: Circumstances): Promise<Prepared> {
  const copy = join(scratch, "copy.db");
  let db: Database | undefined;
  try {
    await copyBackup(backup, copy);
    // An upgrade would name a backup of this copy, which is about to be removed.
    db = await openDatabase(copy, { onProgress() {} });
    const marked = await markRestored(db, circumstances);
    return { ...marked, file: (await backupDatabase(db, join(scratch, "ready.db"))).file };
  } catch (error) {
    const code = isRefusal(error) ? error.code : "storage_unavailable";
    throw refusal(code, `Nothing was restored. ${messageOf(error).replaceAll(copy, backup)}`, error);
  } finally {
    db?.close();
  }
}

interface DataPlace {
  dataDir: string;
  databaseLocation: string;
  signingKeyFile?: string | undefined;
}

export interface Restored {
  /** The backup's last event. */
  head: Head;
  paused: string[];
  /** The folder that holds what was replaced. Null if there was nothing. */
  replaced: string | null;
  /** How many events of each type the replaced database had beyond the backup. Null if it could not be read. */
  undone: Record<string, number> | null;
}

const countBeyond = (location: string, { seq }: Head): Promise<Restored["undone"]> =>
  readDatabase({ location, ifOlder: "read" }, (db) => countEventsByType(db, seq));

/** Replaces the database with a backup, paused and with the restore on record. Nothing is deleted, and no venue is called. */
export async function restoreDatabase(config: DataPlace, actor: Actor, backup: string, clock: Clock): Promise<Restored> {
  authorize(actor, "administer");
  const { dataDir, databaseLocation: location } = config;
  if (isRemote(location)) {
    throw refusal(
      "invalid_input",
      `${describeLocation(location)} is a database server. Restore it with that server's own tools.`,
    );
  }
  ensureDataDir(config);
  refuseIfInUse(location);
  const lastSignedFile = openSigner(config).lastSignedFile(location);
  const lastSigned = await lastSignedFile.last();
  const scratch = await mkdtemp(join(dataDir, "restoring-"));
  try {
    const { file, head, paused, lostCheckpoint } = await prepareRestore(resolve(backup), scratch, { actor, clock, lastSigned });
    // A large backup takes long enough to check for a server to have started meanwhile.
    refuseIfInUse(location);
    const keepIn = await mkdtemp(join(dataDir, `replaced-${iso(clock.nowMs()).slice(0, 10)}-`));
    await replaceDatabase(location, file, keepIn);
    // Last, since until the new log is in place the checkpoint still guards the old one.
    if (lostCheckpoint) await rename(lastSignedFile.place, join(keepIn, basename(lastSignedFile.place)));

    const old = join(keepIn, basename(location));
    const undone = existsSync(old) ? await countBeyond(old, head).catch(() => null) : null;
    const keptAny = (await readdir(keepIn)).length > 0;
    if (!keptAny) await rmdir(keepIn);
    return { head, paused, replaced: keptAny ? keepIn : null, undone };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
