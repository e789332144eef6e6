// @module-tag slow
import { expect, test, vi } from "vitest";
import { readConfig } from "@/lib/doors/runtime/config";
import { sealDays } from "@/lib/features/audit/signing/days";
import { merkleRoot } from "@/lib/features/audit/signing/merkle";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { openDesk } from "@/lib/features/desk";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { openScratch } from "@/testing/doors/scratch";
import { runElsewhere } from "@/testing/support/database";

vi.setConfig({ testTimeout: 90_000 });

const DAY_MS = 86_400_000;
const trade = (trade_id, timestamp) => ({
  ...{ trade_id, timestamp, symbol: "X", direction: "long", entry_price: 10, exit_price: 8, pnl: -20 },
  ...{ strategy_name: "Breakout", market_context: `words of ${trade_id}` },
});

async function setUp() {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  await scratch.addAccount("B", 1000);
  const keys = [await scratch.addKey("agent", "A"), await scratch.addKey("agent", "B")];
  const url = `${(await serveHere(scratch.env)).origin}/mcp`;
  const [{ call }, other] = await Promise.all(keys.map((key) => connectHttp(url, key)));
  const config = readConfig(scratch.env);
  const edit = (sql) =>
    runElsewhere(
      config.databaseLocation,
      `PRAGMA busy_timeout = 5000; DROP TRIGGER IF EXISTS events_refuse_update; DROP TRIGGER IF EXISTS events_refuse_delete; ${sql}`,
    );
  await call("remember_trade", trade("first", "2026-03-02T10:00:00"));
  const { receipt } = await other.call("remember_trade", trade("theirs", "2026-03-02T11:00:00"));
  await call("remember_trade", trade("second", "2026-03-03T10:00:00"));
  return { call, edit, config, theirs: receipt };
}

test("the trail holds the account's own records, and an edit of any of them is caught", async () => {
  const { call, edit } = await setUp();
  const propose = async (requestId, action) =>
    call("propose", { requestId, action, strategy: "Swing", snapshotId: (await call("snapshot")).id });
  const bought = await propose("in", { type: "order", symbol: "X", side: "buy", qty: 2, stopLoss: 9.8 });
  await propose("out", { type: "close", symbol: "X" });
  await expect.poll(async () => (await call("export_audit_trail")).count, { timeout: 20_000 }).toBe(5);
  const { records } = await call("export_audit_trail", { strategy: null });
  const verify = (trade_id) => call("verify_audit_hash", { trade_id });

  expect(JSON.stringify(records)).not.toContain("theirs");
  expect((await verify("theirs")).error).toEqual((await verify("absent")).error);
  expect((await call("export_audit_trail", { account: "B" })).error.code).toBe("forbidden");
  expect(records.filter(({ record_type }) => record_type === "decision")).toMatchObject([
    { decision_type: "EXIT", direction: "long" },
    { decision_type: "ENTRY", direction: "long", record_id: bought.id },
  ]);
  expect((await call("export_audit_trail", { end: "2026-03-03", limit: 1 })).records).toMatchObject([{ record_id: "first" }]);
  for (const { record_id, data_hash } of records) {
    expect(await verify(record_id)).toMatchObject({ reason: null, verified: true, recomputed_hash: data_hash });
  }

  edit(`UPDATE trades SET body = json_set(body, '$.net', '20') WHERE id = 'first';
        UPDATE trades SET strategy = 'Other' WHERE id = 'second';
        UPDATE trades SET stop = '9' WHERE origin = 'gate';
        UPDATE decisions SET qty = '1' WHERE request_id = 'in';
        UPDATE events SET body = replace(body, 'Swing', 'Other') WHERE seq = (SELECT seq FROM decisions WHERE request_id = 'out')`);
  for (const { record_id } of records) expect(await verify(record_id), record_id).toMatchObject({ verified: false });
  const edited = await verify("first");
  expect(edited.recomputed_hash).not.toBe(edited.stored_hash);
});

test("a break in the chain is placed without quoting it, and a kept receipt shows a cut or a rewrite", async () => {
  const { call, edit, theirs } = await setUp();
  const chain = (args) => call("verify_audit_chain", args);
  const { seq } = theirs;

  expect(await chain({ to_seq: seq, kept_receipt: theirs })).toMatchObject({ verified: true, checked_count: seq });
  expect(await chain({ kept_receipt: { seq, hash: "0".repeat(64) } })).toMatchObject({ verified: false, first_break_at: seq });
  expect((await chain({ from_seq: 3, to_seq: 2 })).error.code).toBe("invalid_input");
  edit(`UPDATE events SET body = replace(body, '-20', '20') WHERE seq = ${seq}`);
  expect(await chain({})).toMatchObject({ first_break_at: seq, reason: `Event ${seq} does not match its hash.` });
  expect(await chain({ from_seq: seq + 1 })).toMatchObject({ verified: true });
  edit(`DELETE FROM events WHERE seq >= ${seq}`);
  expect(await chain({ kept_receipt: theirs })).toMatchObject({ verified: false, first_break_at: seq });
  edit("DELETE FROM events WHERE seq = 2");
  expect(await chain({})).toMatchObject({ checked_count: 1, first_break_at: 2, reason: "Event 2 is missing." });
});

test("a day's root is computed again from its events, and is never replaced", async () => {
  const { call, edit, config } = await setUp();
  const clock = { nowMs: () => Date.now() + DAY_MS };
  const desk = await openDesk({ location: config.databaseLocation, clock, publicUrl: () => "" });
  const day = (await sealDays(desk.store, openSigner(config), clock)).at(-1);
  const events = await desk.db.all("SELECT hash FROM events WHERE seq BETWEEN ? AND ?", [day.firstSeq, day.lastSeq]);
  await desk.close();
  const root = merkleRoot(events.map(({ hash }) => hash));
  const ask = (args) => call("get_daily_root", { date: day.day, ...args });

  expect(await ask()).toMatchObject({ verified: true, recomputed_root: root, leaf_count: events.length, has_tsa_token: false });
  expect(await ask({ date: "2020-01-01" })).toMatchObject({ verified: false, stored_root: null });
  edit(`UPDATE audit_days SET checkpoint = json_set(checkpoint, '$.signedAt', '2020-01-01T00:00:00.000Z')`);
  expect(await ask()).toMatchObject({ verified: false, reason: expect.stringContaining("signed") });
  edit(`UPDATE audit_days SET root = '${"0".repeat(64)}'`);
  expect(await ask({ rebuild: true })).toMatchObject({ verified: false, stored_root: "0".repeat(64), recomputed_root: root });
});
