import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { eq, sql } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { describe, expect, test } from "vitest";
import { lockElsewhere, openForTest, runElsewhere, temporaryPath } from "@/testing/support/database";
import { build, isConflict } from "./database";
import { openDatabase } from "./open";

const notes = sqliteTable("notes", { id: integer("id").primaryKey(), body: text("body") });
const note = (id, body = "text") => ({ sql: "INSERT INTO notes VALUES (?, ?)", args: [id, body] });
const ids = async (db) => (await db.all("SELECT id FROM notes ORDER BY id")).map((row) => row.id);
const unavailable = (words) => ({ code: "storage_unavailable", message: expect.stringContaining(words) });

async function withNotes(location) {
  const db = await openForTest(location);
  await db.commit([
    { sql: "DROP TABLE IF EXISTS notes", args: [] },
    { sql: "CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT)", args: [] },
  ]);
  return db;
}

const server = process.env.COUNTERSIGN_TEST_DATABASE_URL;

describe.each([["a file", undefined], ["memory", ":memory:"], ...(server ? [["a server", server]] : [])])(
  "in %s",
  (_, location) => {
    test("values come back as they went in", async () => {
      const db = await withNotes(location);
      for (const value of [null, 0, -7, 1.5, Number.MAX_SAFE_INTEGER, "", "é 😀", new Uint8Array([0, 255]), new Uint8Array()]) {
        expect(await db.get("SELECT ? AS value", [value])).toEqual({ value });
      }
      await db.commit([note(1, 2), note(2, "before\0after")]);
      expect(await db.all("SELECT body FROM notes")).toEqual([{ body: "2" }, { body: "before\uFFFDafter" }]);
    });

    test.each([undefined, Number.NaN, {}])("%s is refused as a value, and nothing is written", async (value) => {
      const db = await withNotes(location);
      await expect(db.commit([note(1), { ...note(2), args: [2, value] }])).rejects.toThrow("SQL takes text");
      expect(await ids(db)).toEqual([]);
    });

    test("a conflict undoes the whole commit, and the same statement works afterwards", async () => {
      const db = await withNotes(location);
      await db.commit([note(1)]);
      await expect(db.commit([note(2), note(1)])).rejects.toSatisfy(isConflict);
      await db.commit([note(3)]);
      expect(await ids(db)).toEqual([1, 3]);
    });

    test("Drizzle reads, writes and batches, and its conflicts keep their code and hide their values", async () => {
      const { orm } = await withNotes(location);
      const insert = (id) => orm.insert(notes).values({ id, body: "secret" }).returning({ id: notes.id });
      expect(await insert(1).get()).toEqual({ id: 1 });
      await expect(insert(1).get()).rejects.toSatisfy((error) => isConflict(error) && !error.message.includes("secret"));
      await expect(orm.batch([insert(2), insert(1)])).rejects.toSatisfy(isConflict);
      expect(await orm.batch([insert(2), insert(3)])).toEqual([[{ id: 2 }], [{ id: 3 }]]);
      expect(await orm.update(notes).set({ body: null })).toMatchObject({ rowsAffected: 3 });
      expect(await orm.select().from(notes).where(eq(notes.id, 9)).get()).toBeUndefined();
      await expect(orm.transaction(async () => {})).rejects.toThrow("no interactive transactions");
    });

    test("no way of running a Drizzle query quotes its values in an error or its cause", async () => {
      const db = await withNotes(location);
      await db.commit([note(1)]);
      const insert = () => db.orm.insert(notes).values({ id: 1, body: "secret" }).returning();
      const prepared = db.orm
        .insert(notes)
        .values({ id: 1, body: sql.placeholder("body") })
        .prepare();
      const runs = [insert, ...["run", "all", "get", "values"].map((method) => () => insert()[method]())];
      for (const run of [...runs, () => prepared.run({ body: "secret" }), () => db.commit([insert()])]) {
        await expect(run()).rejects.toSatisfy((error) => isConflict(error) && !inspect(error).includes("secret"));
      }
    });

    test("built statements share a commit with raw ones, and cannot run alone", async () => {
      const db = await withNotes(location);
      const insert = (id) => build.insert(notes).values({ id });
      await db.commit([insert(1), note(2), build.update(notes).set({ id: 3 }).where(eq(notes.id, 2))]);
      await expect(db.commit([build.delete(notes), insert(4), note(4)])).rejects.toSatisfy(isConflict);
      await expect(insert(5)).rejects.toThrow();
      expect(await ids(db)).toEqual([1, 3]);
    });

    test("Drizzle in a consistent read sees the same moment, and cannot write", async () => {
      const db = await withNotes(location);
      let writing = Promise.resolve();
      await db.readConsistently(async ({ orm }) => {
        expect(await orm.select().from(notes)).toEqual([]);
        writing = db.commit([note(1)]);
        await sleep(30);
        expect(await orm.select().from(notes)).toEqual([]);
        await expect(orm.delete(notes)).rejects.toThrow("cannot write");
      });
      await writing;
    });

    test("a consistent read does not see a commit made meanwhile", async () => {
      const db = await withNotes(location);
      let writing = Promise.resolve();
      const seen = await db.readConsistently(async (reader) => {
        const before = await ids(reader);
        writing = db.commit([note(1)]);
        await sleep(30);
        return [before, await ids(reader)];
      });
      await writing;
      expect([...seen, await ids(db)]).toEqual([[], [], [1]]);
    });
  },
);

test("a new database is private, in WAL mode, and synced at each commit", async () => {
  const path = temporaryPath("new folder/a #1?.db");
  const db = await withNotes(pathToFileURL(path).href);
  expect(db.location).toBe(path);
  expect([path, `${path}-wal`, `${path}-shm`, dirname(path)].map((file) => statSync(file).mode & 0o077)).toEqual([0, 0, 0, 0]);
  expect(await db.get("SELECT * FROM pragma_journal_mode, pragma_synchronous")).toEqual({ journal_mode: "wal", synchronous: 2 });
});

test("writes wait for another connection's lock while reads go on, and are then really stored", async () => {
  const db = await withNotes();
  const unlock = lockElsewhere(db.location);
  const writes = Promise.all([db.commit([note(1)]), db.orm.insert(notes).values({ id: 2 }).returning().get()]);
  await sleep(50);
  expect(await ids(db)).toEqual([]);
  unlock();
  await writes;
  expect(await ids(await openForTest(db.location, { readOnly: true }))).toEqual([1, 2]);
});

test("no old snapshot lingers after a partial read or a conflict", async () => {
  const db = await withNotes();
  await db.commit([note(1), note(2)]);
  await db.get("SELECT id FROM notes");
  await db.orm.select().from(notes).get();
  await expect(db.orm.insert(notes).values({ id: 1 }).returning()).rejects.toSatisfy(isConflict);
  runElsewhere(db.location, "INSERT INTO notes VALUES (3, NULL)");
  await db.commit([note(4)]);
  expect(await ids(db)).toEqual([1, 2, 3, 4]);
});

test("a full disk is storage_unavailable, keeps nothing of the commit, and passes", async () => {
  const db = await withNotes();
  const large = [note(1), note(2, "x".repeat(1_000_000))];
  await db.all("PRAGMA max_page_count = 1");
  await expect(db.commit(large)).rejects.toMatchObject(unavailable("disk is full"));
  await expect(db.orm.insert(notes).values({ body: "x".repeat(1_000_000) })).rejects.toMatchObject(unavailable("disk is full"));
  expect(await ids(db)).toEqual([]);
  await db.all("PRAGMA max_page_count = 1000000");
  await db.commit(large);
  expect(await ids(db)).toEqual([1, 2]);
});

test("read-only refuses writes, and creates no database", async () => {
  const { location } = await withNotes();
  const reader = await openForTest(location, { readOnly: true });
  await expect(reader.commit([note(1)])).rejects.toMatchObject(unavailable("readonly"));
  const missing = temporaryPath();
  await expect(openDatabase(missing, { readOnly: true })).rejects.toMatchObject({ code: "not_found" });
  expect(existsSync(missing)).toBe(false);
});

test("a closed database refuses", async () => {
  const db = await withNotes();
  db.close();
  await expect(db.commit([note(1)])).rejects.toMatchObject(unavailable("is closed"));
});

test("a location that is no database is named and left alone", async () => {
  const path = temporaryPath();
  writeFileSync(path, "symbol,qty\n".repeat(100));
  await expect(openDatabase(path)).rejects.toMatchObject(unavailable(`${path} cannot be used: file is not a database`));
  expect(readFileSync(path, "utf8")).toBe("symbol,qty\n".repeat(100));
  await expect(openDatabase(dirname(path))).rejects.toMatchObject(unavailable("it is a folder"));
  await expect(openDatabase("postgres://db.example.com/x")).rejects.toMatchObject({ code: "invalid_input" });
  await expect(openDatabase(" ")).rejects.toMatchObject({ code: "invalid_input" });
});

test("the log refuses updates and deletes", async () => {
  const db = await openForTest();
  const run = (sql) => db.commit([{ sql, args: [] }]);
  await run("INSERT INTO events VALUES (1, 'at', 'type', NULL, '{}', 'prev', 'hash', NULL)");
  await expect(run("UPDATE events SET body = '[]'")).rejects.toThrow("append-only");
  await expect(run("DELETE FROM events")).rejects.toThrow("append-only");
});
