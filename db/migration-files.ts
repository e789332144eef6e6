import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { sha256 } from "@/lib/core/hash";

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
