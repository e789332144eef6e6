import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { refusal } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/hash";
import { backupBeside } from "./backup";
import { type Database, isConflict, type Statement } from "./database";
import { describeLocation } from "./location";

export interface Migration {
  hash: string;
  statements: string[];
}

export function readMigrations(folder: string = findMigrationsFolder()): Migration[] {
  return readMigrationFiles({ migrationsFolder: folder }).map(({ sql }) => {
    // A checkout with Windows line ends is the same migration.
    const statements = sql.map((statement) => statement.replaceAll("\r\n", "\n").trim()).filter(Boolean);
    return { hash: sha256(statements.join("\n")), statements };
  });
}

/** This code runs from db/ and from the bundle in dist/, so it looks upward for the package's root. */
function findMigrationsFolder(): string {
  const start = dirname(fileURLToPath(import.meta.url));
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    const candidate = join(folder, "db", "migrations");
    if (existsSync(join(candidate, "meta", "_journal.json"))) return candidate;
  }
  throw new Error(`The installation is incomplete: there is no db/migrations above ${start}.`);
}

// The ledger of migrations is older than any schema, so its SQL is raw.
const CREATE_LEDGER = "CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY, hash TEXT NOT NULL)";

/** Applies every pending migration in one transaction. A file that is already in use is backed up first, and the copy's path returned. */
export async function migrate(db: Database, migrations: readonly Migration[] = readMigrations()): Promise<string | null> {
  const version = await readVersion(db, migrations);
  if (version === migrations.length) return null;
  const backup = version > 0 ? await backupBeside(db, `schema-${version}`) : null;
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
  return backup;
}

export async function isMigrated(db: Database, migrations: readonly Migration[] = readMigrations()): Promise<boolean> {
  const version = await readVersion(db, migrations);
  if (version === 0) throw unusable(db, "is empty. Run `countersign serve` to set it up");
  return version === migrations.length;
}

export async function requireMigrated(db: Database, migrations: readonly Migration[] = readMigrations()): Promise<void> {
  if (!(await isMigrated(db, migrations)))
    throw unusable(db, "is from an older version of Countersign. Run `countersign serve` to upgrade it");
}

/** How many migrations the database has had. Refuses one that this program would misread. */
export async function readVersion(db: Database, migrations: readonly Migration[] = readMigrations()): Promise<number> {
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

export function unusable(db: Database, problem: string): Error {
  return refusal("storage_unavailable", `The database ${describeLocation(db.location)} ${problem}.`);
}
