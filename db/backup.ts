import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, link, lstat, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import Libsql from "libsql";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import type { Database } from "./database";
import { codeOf, IN_MEMORY } from "./drivers/driver";
import { describeLocation, isRemote } from "./location";

export interface Backup {
  file: string;
  bytes: number;
}

/** Copies the database as of one moment, even while another process writes. The file appears whole or not at all. */
export async function backupDatabase(db: Database, target: string): Promise<Backup> {
  if (isRemote(db.location)) {
    throw refusal(
      "invalid_input",
      `${describeLocation(db.location)} is a database server. Back it up with that server's own tools.`,
    );
  }
  const file = resolve(target);
  if (await exists(file)) throw alreadyExists(file);
  const partial = `${file}.${randomBytes(4).toString("hex")}.partial`;
  try {
    await writeFile(partial, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    const problem = codeOf(error) === "ENOENT" ? `the folder ${dirname(file)} does not exist` : messageOf(error);
    throw refusal("invalid_input", `Cannot write ${file}: ${problem}.`, error);
  }
  try {
    await db.all("VACUUM INTO ?", [partial]);
    await flush(partial);
    await publish(partial, file);
    await flushFolder(dirname(file));
    return { file, bytes: (await stat(file)).size };
  } catch (error) {
    if (isRefusal(error, "already_exists")) throw error;
    const cause = isRefusal(error) ? (error.cause ?? error) : error;
    throw refusal("storage_unavailable", `The backup to ${file} failed: ${messageOf(cause)}.`, error);
  } finally {
    await Promise.all([partial, `${partial}-journal`].map((leftover) => rm(leftover, { force: true })));
  }
}

/** A copy next to the database, before a change that cannot be undone. Null unless the database is a local file. */
export async function backupBeside(db: Database, label: string): Promise<string | null> {
  if (db.location === IN_MEMORY || isRemote(db.location)) return null;
  return (await backupDatabase(db, `${db.location}.${label}-${randomBytes(4).toString("hex")}.backup`)).file;
}

/** A link fails if the name was taken meanwhile, where a rename would overwrite. Some file systems have no links. */
async function publish(partial: string, file: string): Promise<void> {
  try {
    await link(partial, file);
  } catch {
    if (await exists(file)) throw alreadyExists(file);
    await rename(partial, file);
  }
}

/** Makes a new name in the folder durable. Windows has no such call. */
async function flushFolder(folder: string): Promise<void> {
  if (process.platform !== "win32") await flush(folder);
}

async function flush(path: string): Promise<void> {
  const handle = await open(path, process.platform === "win32" ? "r+" : "r");
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}

function exists(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    () => false,
  );
}

function alreadyExists(file: string): Error {
  return refusal("already_exists", `${file} already exists. A backup never overwrites: choose a new file name.`);
}

/** In WAL mode every connection holds a shared lock for as long as it is open, even an idle one. */
export function refuseIfInUse(path: string): void {
  if (!existsSync(path)) return;
  let probe: Libsql.Database | undefined;
  try {
    probe = new Libsql(path, { timeout: 500 });
    probe.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
  } catch (error) {
    // Any other failure is damage, which is the usual reason to replace it.
    if (!codeOf(error).startsWith("SQLITE_BUSY")) return;
    throw refusal("request_conflict", `Another process has ${path} open. Stop every Countersign process, then try again.`, error);
  } finally {
    probe?.close();
  }
}

/** Puts `replacement` at `path` in one step, so that no crash leaves a server to start on nothing. The old files go to `keepIn`. */
export async function replaceDatabase(path: string, replacement: string, keepIn: string): Promise<void> {
  const kept = join(keepIn, basename(path));
  if (existsSync(path)) await link(path, kept).catch(() => copyFile(path, kept));
  // Left in place, the old journal would be played into the new file.
  for (const suffix of ["-wal", "-shm"]) if (existsSync(path + suffix)) await rename(path + suffix, kept + suffix);
  await flushFolder(keepIn);
  await rename(replacement, path);
  await flushFolder(dirname(path));
}
