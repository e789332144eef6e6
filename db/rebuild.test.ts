// @module-tag slow
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { openForTest, runElsewhere } from "@/testing/support/database";
import { buy, openTestDesk } from "@/testing/support/desk";
import { checkDatabase } from "./checks/doctor";
import type { Database } from "./database";
import { readHead } from "./log";
import { openDatabase } from "./open";
import { rebuildStaleViews } from "./rebuild";
import { VIEW_TABLES, VIEWS } from "./views";

const silent = () => {};
const ALL_OLDER = "UPDATE view_versions SET version = 0; UPDATE decisions SET agent = 'older'; UPDATE accounts SET version = 1";
const backupsOf = ({ location }: Database) => readdirSync(dirname(location)).filter((name) => name.endsWith(".backup"));

/** Its log is three pages long, with trading on each. */
async function tradedDesk() {
  const desk = await openTestDesk();
  for (let page = 0; page < 3; page++) {
    await desk.propose(buy(page + 1));
    await desk.gate.idle();
    const filler = { type: "user.enabled", body: { time: desk.gate.now(), email: "user@example.com", by: "test" } };
    if (page < 2) await desk.store.append(Array(500).fill(filler));
  }
  return desk;
}

/** A process that dies in place of its commit after this many. */
function killedAfter(db: Database, commits: number): Database {
  let left = commits;
  return { ...db, commit: (statements) => (left-- > 0 ? db.commit(statements) : Promise.reject(new Error("killed"))) };
}

test("opening rebuilds an older view and no other, after a backup, and shows progress", async () => {
  const { db } = await tradedDesk();
  runElsewhere(
    db.location,
    "UPDATE view_versions SET version = 0 WHERE name = 'decisions'; DELETE FROM orders; DELETE FROM decision_search",
  );
  const messages: string[] = [];
  await openForTest(db.location, { onProgress: (message) => messages.push(message) });

  const events = (await readHead(db)).seq.toLocaleString("en-US");
  expect(messages).toEqual([
    expect.stringContaining(backupsOf(db)[0]),
    ...[0, 45, 95, 100].map((percent) => `Rebuilding views (decisions): ${percent}% of ${events} events.`),
  ]);
  expect(new Set((await checkDatabase(db)).problems.map(({ table }) => table))).toEqual(new Set(["decision_search"]));

  await openForTest(db.location, { onProgress: (message) => messages.push(message) });
  expect([messages.length, backupsOf(db).length]).toEqual([5, 1]);
});

test("a view that a release adds is built from the whole log", async () => {
  const { db } = await tradedDesk();
  runElsewhere(db.location, "CREATE TABLE proposals (seq INTEGER PRIMARY KEY)");
  const projection = { "decision.proposed": ({ seq }) => [{ sql: "INSERT INTO proposals VALUES (?)", args: [seq] }] };
  await rebuildStaleViews(db, [...VIEWS, { name: "proposals", version: 1, tables: ["proposals"], projection }], silent);
  expect(await db.all("SELECT seq FROM proposals")).toEqual(await db.all("SELECT seq FROM decisions ORDER BY seq"));
});

test.each([1, 2, 3])(
  "a rebuild that is killed after %i commits stops all use, and the next start finishes it",
  async (commits) => {
    const desk = await tradedDesk();
    const { db } = desk;
    runElsewhere(db.location, ALL_OLDER);
    await expect(rebuildStaleViews(killedAfter(db, commits), VIEWS, silent)).rejects.toThrow("killed");

    await expect(openDatabase(db.location, { readOnly: true })).rejects.toThrow("has views that must be rebuilt");
    const event = { type: "user.enabled", body: { time: desk.gate.now(), email: "user@example.com", by: "test" } };
    await expect(desk.store.append([event])).rejects.toThrow("while an upgrade rebuilds the views");

    // Four commits make the whole rebuild, so none of the earlier ones is repeated.
    await rebuildStaleViews(killedAfter(db, 4 - commits), VIEWS, silent);
    expect(await checkDatabase(db)).toMatchObject({ ok: true });
    expect(await (await desk.openAnother()).propose(buy(4))).toMatchObject({ verdict: "allowed" });
  },
);

test("a rebuild that is found half done, with a further view out of date, starts again", async () => {
  const { db } = await tradedDesk();
  runElsewhere(db.location, "UPDATE view_versions SET version = 0 WHERE name = 'decisions'");
  await expect(rebuildStaleViews(killedAfter(db, 2), VIEWS, silent)).rejects.toThrow("killed");
  runElsewhere(db.location, "UPDATE view_versions SET version = 0 WHERE name = 'accounts'; DELETE FROM activities");
  await openForTest(db.location, { onProgress: silent });
  expect(await checkDatabase(db)).toMatchObject({ ok: true });
});

test("connections that rebuild at once apply each event once", async () => {
  const { db } = await tradedDesk();
  const others = [await openForTest(db.location), await openForTest(db.location)];
  runElsewhere(db.location, ALL_OLDER);
  await Promise.all([db, ...others].map((each) => rebuildStaleViews(each, VIEWS, silent)));
  expect(await checkDatabase(db)).toMatchObject({ ok: true });
});

test("a process that stalls before it clears the views leaves alone those that another has finished", async () => {
  const desk = await tradedDesk();
  const { db } = desk;
  runElsewhere(db.location, ALL_OLDER);
  let commits = 0;
  async function commitLate(statements) {
    if (commits++ === 0) await openForTest(db.location, { onProgress: silent });
    await db.commit(statements);
  }
  await rebuildStaleViews({ ...db, commit: commitLate }, VIEWS, silent);
  expect(commits).toBe(1);
  expect(await checkDatabase(db)).toMatchObject({ ok: true });
});

test("a damaged log is not rebuilt from, and the refusal names the event", async () => {
  const { db } = await tradedDesk();
  runElsewhere(
    db.location,
    `${ALL_OLDER}; DROP TRIGGER events_refuse_update; UPDATE events SET account = 'other' WHERE seq = 700`,
  );
  await expect(openDatabase(db.location, { onProgress: silent })).rejects.toThrow(
    "its log cannot be replayed. Event 700: its hash is",
  );
  expect(backupsOf(db)).toHaveLength(1);
});

test.each([
  ["a later version of a view", "UPDATE view_versions SET version = 99 WHERE name = 'memory'"],
  ["an unknown view", "INSERT INTO view_versions VALUES ('future', 1, NULL)"],
])("a database with %s is refused", async (_, change) => {
  const { location } = await openForTest();
  runElsewhere(location, change);
  for (const readOnly of [false, true])
    await expect(openDatabase(location, { readOnly })).rejects.toThrow("from a newer version");
});

test("no table belongs to two views", () => {
  expect([...new Set(VIEW_TABLES)]).toEqual(VIEW_TABLES);
});
