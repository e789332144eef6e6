// @module-tag slow
import { closeSync, existsSync, openSync, readdirSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { backupDatabase } from "@/db/backup";
import { repairViews } from "@/db/checks/doctor";
import { COMMAND_LINE } from "@/lib/core/actor";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { runElsewhere, temporaryPath } from "@/testing/support/database";
import { runCli } from "../run";

async function countersign(databaseFile, ...args) {
  let output = "";
  const write = (text) => {
    output += text;
  };
  const status = await runCli(args, { env: { COUNTERSIGN_DATA: dirname(databaseFile) }, writeOut: write, writeErr: write });
  return { status, output };
}

/** An account that has bought and sold, with its desk still open, as a running server's is. */
async function tradedDesk() {
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const desk = await openDesk({ location: temporaryPath(), clock, publicUrl: () => "http://127.0.0.1:4400" });
  onTestFinished(() => desk.close());
  const { db, gate, paper } = desk;
  await paper.setQuote({ symbol: "ACME", bid: "100", ask: "100" });
  await openAccount(desk, COMMAND_LINE, {
    venue: "paper",
    id: "main",
    cash: "10000",
    mandate: mandateSchema.parse({ symbols: ["ACME"] }),
  });
  let requests = 0;
  async function act(action) {
    clock.advanceMs(1000);
    const { id } = await takeSnapshot(gate, COMMAND_LINE, { account: "main" });
    const proposal = { account: "main", snapshotId: id, requestId: `request-${++requests}`, action, rationale: "momentum" };
    await propose(gate, COMMAND_LINE, proposalSchema.parse(proposal));
    await gate.idle();
  }
  await act({ type: "order", symbol: "ACME", side: "buy", qty: "10" });
  await act({ type: "close", symbol: "ACME" });
  return { db, act, file: db.location };
}

const UNGUARD = "DROP TRIGGER events_refuse_update; DROP TRIGGER events_refuse_delete;";

test("a sound database passes while it is being written, and so does its backup", async () => {
  const { act, file } = await tradedDesk();
  const copy = temporaryPath();
  let trading = true;
  const writer = (async () => {
    while (trading) await act({ type: "no_trade" });
  })();
  const [checked, backedUp] = await Promise.all([countersign(file, "doctor"), countersign(file, "backup", copy)]);
  trading = false;
  await writer;

  expect(checked).toEqual({ status: 0, output: expect.stringContaining("the log is intact and every view matches it") });
  expect(backedUp).toEqual({ status: 0, output: expect.stringContaining(`Wrote ${copy}`) });
  expect((await countersign(copy, "doctor")).status).toBe(0);
  expect(await countersign(file, "backup", copy)).toEqual({ status: 2, output: expect.stringContaining("already exists") });
});

test.each([
  [
    "UPDATE decisions SET qty = '99' WHERE request_id = 'request-1'",
    /decisions \(seq \d+\): qty is stored as "99", but the log gives "10"/,
  ],
  [
    "UPDATE accounts SET state = json_set(state, '$.ledger.cash', '1')",
    /accounts \(id "main"\): state.ledger.cash is stored as "1", but the log gives "10000"/,
  ],
  ["UPDATE mandates SET author = CAST(x'61ff' AS TEXT)", /author is stored as "a\uFFFD", but the log gives "command line"/],
  ["DELETE FROM mandates", /mandates \(account "main", version 1\): the log gives this row, but it is not stored/],
  ["DELETE FROM decision_search", /decision_search \(rowid \d+\): the log gives this row/],
  [
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
     INSERT INTO activities SELECT 'main', 'extra-' || i, i FROM n`,
    /1,200 problems.*activities \(account "main", id "extra-1"\): the row is stored, but the log gives no such row.*and 1,100 more/s,
  ],
])("a changed view is named, and repaired without touching the log: %s", async (damage, message) => {
  const { db, file } = await tradedDesk();
  const log = await db.all("SELECT * FROM events");
  runElsewhere(file, damage);

  expect(await countersign(file, "doctor")).toEqual({ status: 1, output: expect.stringMatching(message) });
  const repaired = await countersign(file, "doctor", "--repair", "--json");

  expect(repaired.status).toBe(0);
  expect(JSON.parse(repaired.output)).toMatchObject({ ok: true, checked: { events: log.length } });
  expect(existsSync(JSON.parse(repaired.output).repair.backup)).toBe(true);
  expect(await db.all("SELECT * FROM events")).toEqual(log);
});

test.each([
  ["UPDATE events SET body = json_set(body, '$.by', 'operator-2') WHERE seq = 2", /Event 2: its hash is \w+, but it hashes to/],
  ["UPDATE events SET body = ' ' || body WHERE seq = 2", /Event 2: its body is not in RFC 8785 form/],
  ["UPDATE events SET body = CAST(x'7bff' AS TEXT) WHERE seq = 2", /Event 2: its body cannot be read/],
  ["UPDATE events SET prev = 'other' WHERE seq = 2", /Event 2: its prev is other/],
  ["UPDATE events SET at = '2020-01-01T00:00:00.000Z' WHERE seq = 3", /Event 3: its time 2020.* is before/],
  ["UPDATE events SET decision_id = 'other' WHERE seq = 1", /Event 1: its decision_id is "other", but its body names null/],
  ["DELETE FROM events WHERE seq = 2", /Event 3: expected event 2 in its place/],
  [`UPDATE contents SET deflated = x'${deflateRawSync("{}").toString("hex")}'`, /Content \w+: it hashes to/],
  ["UPDATE contents SET deflated = x'ff'", /Content \w+: it cannot be decompressed/],
  ["DELETE FROM contents", /Content \w+: event \d+ names it, but it is not stored/],
])("damage to the record is named, and --repair leaves it alone: %s", async (damage, message) => {
  const { db, file } = await tradedDesk();
  runElsewhere(file, UNGUARD + damage);
  const decisions = await db.all("SELECT * FROM decisions");

  expect(await countersign(file, "doctor", "--repair")).toEqual({ status: 1, output: expect.stringMatching(message) });
  await expect(repairViews(db)).rejects.toThrow("damaged log");
  expect(await db.all("SELECT * FROM decisions")).toEqual(decisions);
});

test("a damaged page of the file is reported", async () => {
  const { db } = await tradedDesk();
  const { file, bytes } = await backupDatabase(db, temporaryPath());
  const descriptor = openSync(file, "r+");
  writeSync(descriptor, Buffer.alloc(bytes / 4, 0xff), 0, bytes / 4, bytes / 2);
  closeSync(descriptor);
  expect(await countersign(file, "doctor")).toEqual({ status: 1, output: expect.stringMatching(/damaged|malformed/) });
});

test("a repair stops rather than put old rows over newer ones", async () => {
  const { db, act, file } = await tradedDesk();
  runElsewhere(file, "UPDATE decisions SET qty = '99'");
  const tradingFirst = { ...db, commit: (statements) => act({ type: "no_trade" }).then(() => db.commit(statements)) };
  await expect(repairViews(tradingFirst)).rejects.toThrow("The log grew during the repair");
});

test("doctor and backup create nothing where there is no database", async () => {
  const file = temporaryPath();
  const missing = { status: 2, output: expect.stringContaining(`There is no database at ${file}`) };
  expect(await countersign(file, "doctor", "--repair")).toEqual(missing);
  expect(await countersign(file, "backup", join(dirname(file), "copy.db"))).toEqual(missing);
  expect(readdirSync(dirname(file))).toEqual([]);
});
