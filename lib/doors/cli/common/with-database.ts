import type { Database } from "@/db/database";
import { openDatabase } from "@/db/open";
import { readConfig } from "@/lib/doors/runtime/config";
import type { Cli } from "./context";

/** Opens the configured database alone, with no gate. Read-only, it is neither created nor migrated. */
export async function withDatabase<Result>(
  cli: Cli,
  { readOnly }: { readOnly: boolean },
  use: (db: Database) => Promise<Result>,
): Promise<Result> {
  const { databaseLocation, authToken } = readConfig(cli.env);
  const db = await openDatabase(databaseLocation, { readOnly, authToken });
  try {
    return await use(db);
  } finally {
    db.close();
  }
}
