import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Libsql from "libsql";

/** The bytes of the database that a script makes. */
export function sqliteFile(script: string): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "countersign-test-"));
  const database = new Libsql(join(folder, "made.db"));
  database.exec(script);
  database.close();
  const bytes = readFileSync(join(folder, "made.db"));
  rmSync(folder, { recursive: true });
  return bytes;
}
