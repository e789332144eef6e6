import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { generateSQLiteDrizzleJson, generateSQLiteMigration } from "drizzle-kit/api";
import * as schema from "./schema";

const TAG = "0000_initial";
const SNAPSHOT_ID = "00000000-0000-0000-0000-000000000001";
const BREAKPOINT = "\n--> statement-breakpoint\n";

/** The files of db/migrations, by path: drizzle-kit's SQL for the schema, then db/schema/*.sql. The same schema gives the same bytes. */
export async function generateFirstMigration(): Promise<Record<string, string>> {
  // Module loaders list exports in different orders.
  const tables = Object.fromEntries(Object.entries(schema).sort(([a], [b]) => (a < b ? -1 : 1)));
  const snapshot = { ...(await generateSQLiteDrizzleJson(tables)), id: SNAPSHOT_ID };
  const generated = await generateSQLiteMigration(await generateSQLiteDrizzleJson({}), snapshot);
  const journal = {
    version: "7",
    dialect: "sqlite",
    entries: [{ idx: 0, version: snapshot.version, when: 0, tag: TAG, breakpoints: true }],
  };
  return {
    [`${TAG}.sql`]: `${[...generated, ...readHandWrittenSql()].map((sql) => sql.trim()).join(BREAKPOINT)}\n`,
    "meta/0000_snapshot.json": `${JSON.stringify(snapshot, null, 2)}\n`,
    "meta/_journal.json": `${JSON.stringify(journal, null, 2)}\n`,
  };
}

function readHandWrittenSql(): string[] {
  const folder = join(import.meta.dirname, "schema");
  const names = readdirSync(folder).filter((name) => name.endsWith(".sql"));
  return names.sort().map((name) => readFileSync(join(folder, name), "utf8"));
}
