import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { generateSQLiteDrizzleJson } from "drizzle-kit/api";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { openForTest, runElsewhere, temporaryPath } from "@/testing/support/database";
import { migrate, readMigrations, requireMigrated } from "./migrate";
import { openDatabase } from "./open";
import * as schema from "./schema";

const root = dirname(import.meta.dirname);
const withNext = (...statements) => [...readMigrations(), { hash: "next", statements }];
const backupsOf = (db) => readdirSync(dirname(db.location)).filter((name) => name.endsWith(".backup"));
const hasNotes = async (db) => (await db.get("SELECT 1 FROM sqlite_master WHERE name = 'notes'")) !== undefined;

/** Users' databases have run these. Add a line for each new migration, and never change one. */
const MIGRATION_HASHES = [
  "6ea2418ca50eab516ec600a18d80fa2183bb851d3f33fff9fdccbdca4726b3a9",
  "73891815c8647a036de6acc05a0087fc03ba1811f0c08d6fcc9ea69fa26bf51a",
  "01a2de73effc0946e0a0dd9a156f6ae9288086ca013558c39af12646e7f36e98",
  "0a3dc6269ba36e56c9f3d5ad74d8ebeeef8cf34ef04930701f335df85e3ca0fe",
  "70e9e2054354c61603adb2ccd32a758a89de4d6f65ac7ce9bb3104f0f80ea3d9",
  "3bdad0fb340695a2e970af05bd9345936d92bf960eee35cd51328844c6730478",
  "12d2fa6b90bcadbe9e4ea730028fbd32786ecb395e30d3900046be592ae8e0cf",
  "cf2f18c111ddda3c3e52681caff97b11aa1839b948d50c9609f2c0389ebc7aef",
  "ba667e1753199bedc2ac9e520f52d18e0296905c5e2316cbf774c6e999c220a0",
  "6da84f9abd7c0bb366b70b1063d84c2123580fdeaa9167f5d0061399872bba47",
  "7c9b0ecda3c7edc829d77682d4985c9aa7a591c2594c3806596848ebc89c1b98",
  "2f5adb85308a7ca54440837f981a121b00ee81a48d2d57ebc8daf412caa08d30",
  "fe3f67948593b9c07856178c00b6f8b9a770be67146fbf8600a232f6d5391581",
  "389b766b6b188db9f0e0f346b56fd60eb459574f93ca2a4826f8889e6e361900",
];

test("no migration has changed or gone, and each new one is listed here", () => {
  expect(readMigrations().map(({ hash }) => hash)).toEqual(MIGRATION_HASHES);
});

test("the schema has no change that lacks a migration (if it has, run `npm run db:generate`)", async () => {
  const meta = join(root, "db/migrations/meta");
  const snapshots = readdirSync(meta).filter((name) => name.endsWith("_snapshot.json"));
  const { tables } = JSON.parse(readFileSync(join(meta, snapshots.sort().at(-1)), "utf8"));
  expect((await generateSQLiteDrizzleJson(schema)).tables).toEqual(tables);
});

test("every schema file is in the index", () => {
  const index = readFileSync(join(root, "db/schema/index.ts"), "utf8");
  const files = readdirSync(join(root, "db/schema")).filter((name) => /^[^.]+\.ts$/.test(name) && name !== "index.ts");
  expect(files.filter((name) => !index.includes(`"./${name.slice(0, -3)}"`))).toEqual([]);
});

test("an upgrade first backs up the old database, and a new or current one is not backed up", async () => {
  const db = await openForTest();
  await migrate(db);
  expect(backupsOf(db)).toEqual([]);
  const next = withNext("CREATE TABLE notes (id)");
  await expect(requireMigrated(db, next)).rejects.toThrow("older version");

  await migrate(db, next);

  expect(await hasNotes(db)).toBe(true);
  expect(backupsOf(db)).toHaveLength(1);
  expect(await hasNotes(await openForTest(join(dirname(db.location), backupsOf(db)[0])))).toBe(false);
});

test("a migration that fails changes nothing", async () => {
  const db = await openForTest();
  await expect(migrate(db, withNext("CREATE TABLE notes (id NOT NULL)", "INSERT INTO notes VALUES (NULL)"))).rejects.toThrow(
    "NOT NULL",
  );
  expect(await hasNotes(db)).toBe(false);
  await requireMigrated(db);
});

test("two connections that upgrade together apply the migration once", async () => {
  const first = await openForTest();
  const second = await openForTest(first.location);
  const next = withNext("CREATE TABLE notes (id)", "INSERT INTO notes VALUES (1)");
  await Promise.all([migrate(first, next), migrate(second, next)]);
  expect(await first.all("SELECT id FROM notes")).toEqual([{ id: 1 }]);
});

test.each([
  ["newer version", "INSERT INTO migrations VALUES (99, 'future')"],
  ["different migration 1", "UPDATE migrations SET hash = 'other'"],
  ["another program's tables", "DROP TABLE migrations"],
])("a database is refused for: %s", async (words, change) => {
  const { location } = await openForTest();
  runElsewhere(location, change);
  await expect(openDatabase(location)).rejects.toThrow(words);
  await expect(openDatabase(location, { readOnly: true })).rejects.toThrow(words);
});

test("bundled processes that open the same new databases at once all succeed", { tags: "slow" }, async () => {
  const install = dirname(temporaryPath());
  const bundle = join(install, "dist/open.mjs");
  cpSync(join(root, "db/migrations"), join(install, "db/migrations"), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(install, "node_modules"));
  const contents = `
    import { openDatabase } from "./db/open";
    for (let round = 0; round < 8; round++) {
      await new Promise((resolve) => setTimeout(resolve, Number(process.argv[2]) + round * 100 - Date.now()));
      const db = await openDatabase(round + ".db");
      await db.commit([{ sql: "INSERT INTO contents VALUES (?, x'00')", args: [process.pid] }]);
      db.close();
    }`;
  await build({
    stdin: { contents, resolveDir: root },
    outfile: bundle,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });

  const start = String(Date.now() + 2000);
  await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, [bundle, start], { cwd: install })));

  for (let round = 0; round < 8; round++) {
    const db = await openForTest(join(install, `${round}.db`));
    expect(await db.all("SELECT hash FROM contents")).toHaveLength(3);
  }
});
