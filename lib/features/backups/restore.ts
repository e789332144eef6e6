import { existsSync } from "node:fs";
import { mkdtemp, readdir, rename, rm, rmdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { describeLocation, ensureDataDir, isRemote } from "@/db/location";
import { countEventsByType, type Head } from "@/db/log";
import { openDatabase } from "@/db/open";
import { refuseIfInUse, replaceDatabase } from "@/db/replace-database";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { type Clock, iso } from "@/lib/core/time";
import { openSigner } from "@/lib/features/audit";
import { prepareRestore } from "./prepare-restore";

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

async function countBeyond(location: string, { seq }: Head): Promise<Restored["undone"]> {
  const db = await openDatabase(location, { readOnly: true, ifOlder: "read" });
  try {
    return await countEventsByType(db, seq);
  } finally {
    db.close();
  }
}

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
