import { existsSync } from "node:fs";
import { copyFile, link, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import Libsql from "libsql";
import { refusal } from "@/lib/core/errors";
import { flushFolder } from "./backup";
import { codeOf } from "./drivers/driver";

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
