// @module-tag slow
import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pino } from "pino";
import { expect, test } from "vitest";
import { readHead } from "@/db/log";
import { readConfig } from "@/lib/doors/runtime/config";
import { openForTest, temporaryPath } from "@/testing/support/database";
import { openTestDesk } from "@/testing/support/desk";
import { backUpIfDue } from "./backups";

const OLD = ["countersign-2026-01-01T00Z.db", "countersign-2026-01-02T00Z.db"];

async function scheduled() {
  const { db, clock } = await openTestDesk();
  const folder = dirname(temporaryPath());
  for (const name of [...OLD, "mine.db"]) writeFileSync(join(folder, name), "");
  const env = { COUNTERSIGN_BACKUP_DIR: folder, COUNTERSIGN_BACKUP_HOURS: "6", COUNTERSIGN_BACKUP_KEEP: "2" };
  const config = readConfig({ ...env, COUNTERSIGN_DATA: dirname(db.location) });
  return { db, folder, config, pass: () => backUpIfDue({ config, clock, log: pino({ level: "silent" }) }, config.backups) };
}

test("one backup is made in a period, and only the schedule's own oldest files go", async () => {
  const { db, folder, pass } = await scheduled();
  writeFileSync(join(folder, `${OLD[1]}.0a1b.partial`), "");

  await pass();
  await pass();

  const made = "countersign-2026-01-05T12Z.db";
  expect(readdirSync(folder).sort()).toEqual([OLD[1], made, "mine.db"]);
  expect(await readHead(await openForTest(join(folder, made)))).toEqual(await readHead(db));
});

test("a backup that a wrong clock named for the future goes before any other", async () => {
  const { folder, pass } = await scheduled();
  writeFileSync(join(folder, "countersign-2026-02-05T12Z.db"), "");
  await pass();
  expect(readdirSync(folder).sort()).toEqual([OLD[1], "countersign-2026-01-05T12Z.db", "mine.db"]);
});

test("a backup that fails removes no older one", async () => {
  const { folder, config, pass } = await scheduled();
  config.databaseLocation = temporaryPath();
  await expect(pass()).rejects.toThrow("There is no database");
  expect(readdirSync(folder).sort()).toEqual([...OLD, "mine.db"]);
});

test.each([{ COUNTERSIGN_BACKUP_HOURS: "6" }, { COUNTERSIGN_BACKUP_DIR: "b", COUNTERSIGN_DATABASE_URL: "http://127.0.0.1:1" }])(
  "%j would make no backups, and is refused",
  (env) => expect(() => readConfig(env)).toThrow("COUNTERSIGN_BACKUP_DIR: "),
);
