import { refusal } from "@/lib/core/errors";
import { backupBeside } from "./backup";
import { type Database, isConflict, type Statement } from "./database";
import { describeLocation } from "./location";
import { type Migration, readMigrations } from "./migration-files";

const CREATE_LEDGER = "CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY, hash TEXT NOT NULL)";

/** Applies every pending migration in one transaction, after a backup if the database is a file already in use. */
export async function migrate(db: Database, migrations: readonly Migration[] = readMigrations()): Promise<void> {
  const version = await readVersion(db, migrations);
  if (version === migrations.length) return;
  if (version > 0) await backupBeside(db, `schema-${version}`);
  // The ledger's row goes first: of two processes that start together, the second fails on its key before it changes anything.
  const pending = migrations
    .slice(version)
    .flatMap(({ hash, statements }, index): Statement[] => [
      { sql: "INSERT INTO migrations (version, hash) VALUES (?, ?)", args: [version + index + 1, hash] },
      ...statements.map((sql) => ({ sql, args: [] })),
    ]);
  try {
    await db.commit([{ sql: CREATE_LEDGER, args: [] }, ...pending]);
  } catch (error) {
    if (!isConflict(error) || (await readVersion(db, migrations)) === version) throw error;
    await migrate(db, migrations);
  }
}

export async function requireMigrated(db: Database, migrations: readonly Migration[] = readMigrations()): Promise<void> {
  const version = await readVersion(db, migrations);
  if (version === 0) throw unusable(db, "is empty. Run `countersign serve` to set it up");
  if (version < migrations.length)
    throw unusable(db, "is from an older version of Countersign. Run `countersign serve` to upgrade it");
}

/** How many migrations the database has had. Refuses one that this program would misread. */
async function readVersion(db: Database, migrations: readonly Migration[]): Promise<number> {
  const tables = await db.all<{ name: string }>(
    "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'libsql_*' AND name NOT GLOB '_*'",
  );
  if (tables.length === 0) return 0;
  const ledgerColumns = await db.all("SELECT name FROM pragma_table_info('migrations') WHERE name IN ('version', 'hash')");
  if (ledgerColumns.length < 2) throw unusable(db, "holds another program's tables. Give Countersign a database of its own");
  const applied = await db.all<{ hash: string }>("SELECT hash FROM migrations ORDER BY version");
  if (applied.length > migrations.length) {
    throw unusable(
      db,
      `is from a newer version of Countersign (schema ${applied.length}; this one knows ${migrations.length}). Upgrade Countersign`,
    );
  }
  const changed = applied.findIndex(({ hash }, index) => hash !== migrations[index]?.hash);
  if (changed >= 0) {
    throw unusable(
      db,
      `was made by a build of Countersign with a different migration ${changed + 1}. Use that build, or a new database`,
    );
  }
  return applied.length;
}

function unusable(db: Database, problem: string): Error {
  return refusal("storage_unavailable", `The database ${describeLocation(db.location)} ${problem}.`);
}
