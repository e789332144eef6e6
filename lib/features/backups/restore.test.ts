// @module-tag slow
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { backupDatabase } from "@/db/backup";
import { COMMAND_LINE } from "@/lib/core/actor";
import { readConfig } from "@/lib/doors/runtime/config";
import { openDesk } from "@/lib/features/desk";
import { acceptVenueFigures } from "@/lib/gate/operate/accept";
import { halt, resume } from "@/lib/gate/operate/halt";
import { runElsewhere, temporaryPath } from "@/testing/support/database";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { restoreDatabase } from "./restore";

const newConfig = () => readConfig({ COUNTERSIGN_DATA: dirname(temporaryPath()) });
const backupOf = async ({ db }) => (await backupDatabase(db, temporaryPath("backup.db"))).file;

async function restoredFrom(desk) {
  const config = newConfig();
  expect(await restoreDatabase(config, COMMAND_LINE, await backupOf(desk), desk.clock)).toMatchObject({ replaced: null });
  const restored = await openDesk({ location: config.databaseLocation, clock: desk.clock, publicUrl: () => config.publicUrl });
  onTestFinished(restored.close);
  return restored;
}

test("a restored account cannot be resumed while it differs from its venue, even after another halt", async () => {
  const { gate, paper } = await restoredFrom(await openTestDesk());
  await paper.adjust(ACCOUNT, { positions: { ACME: "5" } });
  await halt(gate, OPERATOR, { level: "full" });

  await expect(resume(gate, OPERATOR, {})).rejects.toThrow("its positions differ");

  await acceptVenueFigures(gate, OPERATOR, ACCOUNT);
  await resume(gate, OPERATOR, {});
  expect((await gate.load(ACCOUNT)).halt).toBeNull();
  expect(await gate.load(ACCOUNT)).not.toHaveProperty("haltedUntilReconciled");
});

test("a held order does not come back to be approved a second time", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: "100" } });
  expect((await desk.propose(buy(5))).verdict).toBe("held");
  expect((await (await restoredFrom(desk)).gate.load(ACCOUNT)).holds).toEqual({});
});

test("a full halt stays full", async () => {
  const desk = await openTestDesk();
  await halt(desk.gate, OPERATOR, { level: "full" });
  expect((await (await restoredFrom(desk)).gate.load(ACCOUNT)).halt.level).toBe("full");
});

test.each([
  ["missing", rmSync, "no file at"],
  ["empty", (file) => truncateSync(file), "holds no events"],
  ["cut short", (file) => truncateSync(file, 20_000), "damaged"],
  ["not a database", (file) => writeFileSync(file, "text".repeat(2000)), "not a database"],
  ["half of a copy by hand", (file) => writeFileSync(`${file}-wal`, "changes"), "not a whole backup"],
  ["from a newer version", (file) => runElsewhere(file, "INSERT INTO migrations VALUES (999, 'next')"), "newer version"],
])("a backup that is %s is refused by name, and the data directory stays as it was", async (_, spoil, cause) => {
  const desk = await openTestDesk();
  const backup = await backupOf(desk);
  spoil(backup);
  const config = newConfig();
  writeFileSync(config.databaseLocation, "the present database");

  const { message } = await restoreDatabase(config, COMMAND_LINE, backup, desk.clock).catch((error) => error);

  expect(message).toContain(cause);
  expect(message).toContain(backup);
  expect(readdirSync(config.dataDir)).toEqual(["countersign.db"]);
  expect(readFileSync(config.databaseLocation, "utf8")).toBe("the present database");
});
