import { chmod, copyFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { backupDatabase } from "@/db/backup";
import { checkDatabase } from "@/db/checks/doctor";
import { repairViews } from "@/db/checks/repair";
import type { Database } from "@/db/database";
import { type Head, readHead } from "@/db/log";
import { openDatabase } from "@/db/open";
import { openStore } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import { logMatchesSigned, type SignedHead } from "@/lib/features/audit";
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
  const store = openStore(db, clock);
  await store.append([newEvent("database.restored", iso(clock.nowMs()), { backupHead: head, lostCheckpoint, by: actor.name })]);
  return { head, lostCheckpoint, paused: await pauseAfterRestore(store, actor) };
}

/** Checks, upgrades and pauses a copy of the backup in `scratch`, so that it is never in place unpaused. */
export async function prepareRestore(backup: string, scratch: string, circumstances: Circumstances): Promise<Prepared> {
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
