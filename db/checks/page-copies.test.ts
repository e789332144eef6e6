// @module-tag slow
import { expect, test } from "vitest";
import type { Database, Reader } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { verifyDatabase } from "@/lib/features/audit/database/verify-database";
import { buy, openTestDesk } from "@/testing/support/desk";
import { checkDatabase, repairViews } from "./doctor";

const ROUND_TRIP_MS = 250;
const TRANSACTION_LIMIT_MS = 5000;

/** As Turso shows it from afar: a transaction ends after 5 seconds. `meanwhile` runs before each one. */
function farAway(db: Database, meanwhile: () => Promise<unknown> = async () => {}): Database {
  function timed(reader: Reader): Reader {
    let spentMs = 0;
    return new Proxy(reader, {
      get(target, name: keyof Reader) {
        spentMs += ROUND_TRIP_MS;
        if (spentMs > TRANSACTION_LIMIT_MS) throw refusal("storage_unavailable", "TRANSACTION_TIMEOUT: Transaction timed out");
        return target[name];
      },
    });
  }
  return {
    ...db,
    location: "libsql://turso.invalid",
    readConsistently: (work) => meanwhile().then(() => db.readConsistently((reader) => work(timed(reader)))),
  };
}

/** It has an account, a decision, and a view of more than two pages. */
async function openBusyDesk() {
  const desk = await openTestDesk();
  await desk.propose(buy(1));
  const event = newEvent("timestamping.set", desk.gate.now(), { authority: null, by: "test" });
  await desk.store.append(Array(1100).fill(event));
  const work = () => Promise.all([desk.propose(buy(1)), desk.store.append([event])]).then(() => desk.gate.idle());
  return { db: desk.db, work };
}

test("a database server is checked in short transactions, with no false finding while the gate writes", async () => {
  const { db, work } = await openBusyDesk();
  expect(await checkDatabase(farAway(db, work))).toMatchObject({ ok: true, problems: [] });
  expect(await verifyDatabase(farAway(db, work))).toMatchObject({ verified: true });
}, 60_000);

test("changed, missing and extra rows are found while the gate writes, and repaired only once it has stopped", async () => {
  const { db, work } = await openBusyDesk();
  const changes = [
    "UPDATE decisions SET summary = 'Edited.'",
    "DELETE FROM timestamp_authorities WHERE seq = 600",
    "INSERT INTO timestamp_authorities (seq) VALUES (999999)",
  ];
  await db.commit(changes.map((sql) => ({ sql, args: [] })));

  expect((await checkDatabase(farAway(db, work))).problems).toMatchObject([
    { table: "decisions", column: "summary" },
    { key: { seq: 999_999 }, rebuilt: null },
    { key: { seq: 600 }, stored: null },
  ]);
  await expect(repairViews(farAway(db, work))).rejects.toThrow("The log grew during the repair");
  expect(await repairViews(farAway(db))).toMatchObject({ rows: 3 });
  expect(await checkDatabase(db)).toMatchObject({ ok: true });
}, 60_000);
