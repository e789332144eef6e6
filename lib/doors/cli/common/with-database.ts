import type { Database } from "@/db/database";
import { type OpenOptions, openDatabase } from "@/db/open";
import { readConfig } from "@/lib/doors/runtime/config";
import type { Cli } from "./context";

/** Opens the configured database alone, with no gate. Read-only, it is not created, but an older one is upgraded first. */
export async function withDatabase<Result>(
  cli: Cli,
  options: Pick<OpenOptions, "readOnly" | "ifOlder">,
  use: (db: Database) => Promise<Result>,
): Promise<Result> {
  const { databaseLocation, authToken } = readConfig(cli.env);
  const db = await openDatabase(databaseLocation, { ifOlder: "upgrade", ...options, authToken, onProgress: cli.note });
  try {
    return await use(db);
  } finally {
    db.close();
  }
}
