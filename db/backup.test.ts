import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { lockElsewhere, openForTest, temporaryPath } from "@/testing/support/database";
import { backupDatabase } from "./backup";

test("a backup taken while a writer holds the lock is one private file with all that was committed", async () => {
  const db = await openForTest();
  await db.commit([{ sql: "INSERT INTO contents VALUES ('kept', x'00')", args: [] }]);
  const unlock = lockElsewhere(db.location);
  const file = temporaryPath("operator's copy.db");

  const backup = await backupDatabase(await openForTest(db.location, { readOnly: true }), file);
  unlock();

  expect(backup).toEqual({ file, bytes: statSync(file).size });
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(readdirSync(dirname(file))).toEqual(["operator's copy.db"]);
  expect(await (await openForTest(file)).all("SELECT hash FROM contents")).toEqual([{ hash: "kept" }]);
});

test("a backup never overwrites, even when two race for one name", async () => {
  const db = await openForTest();
  const taken = temporaryPath();
  writeFileSync(taken, "mine");
  await expect(backupDatabase(db, taken)).rejects.toMatchObject({ code: "already_exists" });
  expect(readFileSync(taken, "utf8")).toBe("mine");

  const file = temporaryPath();
  const results = await Promise.allSettled([backupDatabase(db, file), backupDatabase(db, file)]);
  expect(results.map((result) => result.reason?.code ?? "written").sort()).toEqual(["already_exists", "written"]);
});

test("a backup that fails leaves no file", async () => {
  const db = await openForTest();
  const file = temporaryPath();
  db.close();
  await expect(backupDatabase(db, file)).rejects.toMatchObject({ code: "storage_unavailable" });
  expect(readdirSync(dirname(file))).toEqual([]);
});

test("a missing folder and a database server are each refused in plain words", async () => {
  const db = await openForTest();
  await expect(backupDatabase(db, temporaryPath("missing/copy.db"))).rejects.toThrow(/the folder .*missing does not exist/);
  const remote = { ...db, location: "libsql://db.example.com?authToken=s3cret" };
  await expect(backupDatabase(remote, temporaryPath())).rejects.toThrow("libsql://db.example.com is a database server");
});
