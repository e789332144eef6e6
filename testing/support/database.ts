import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";
import { onTestFinished } from "vitest";
import type { Database } from "@/db/database";
import { type OpenOptions, openDatabase } from "@/db/open";

/** A path in a folder that is removed when the test ends. */
export function temporaryPath(name = "countersign.db"): string {
  const folder = mkdtempSync(join(tmpdir(), "countersign-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, name);
}

export async function openForTest(location: string = temporaryPath(), options?: OpenOptions): Promise<Database> {
  const db = await openDatabase(location, options);
  onTestFinished(() => db.close());
  return db;
}

/** Runs SQL as another program would, on a connection of its own. */
export function runElsewhere(path: string, sql: string): void {
  const other = new Libsql(path);
  other.exec(sql);
  other.close();
}

/** Holds the write lock until the returned function is called. */
export function lockElsewhere(path: string): () => void {
  const other = new Libsql(path);
  other.exec("BEGIN IMMEDIATE");
  return () => {
    other.exec("COMMIT");
    other.close();
  };
}

const serverUrl = process.env.COUNTERSIGN_TEST_DATABASE_URL;

/** For `describe.each`: a file, and a libSQL server if one is named. That one is never emptied, so tests need names of their own. */
export const SHARED_DATABASES: [kind: string, url: string | undefined][] = [["a file", undefined]];
if (serverUrl) SHARED_DATABASES.push(["a server", serverUrl]);
