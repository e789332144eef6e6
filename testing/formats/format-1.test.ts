// @module-tag slow
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Libsql from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { storedEventOf } from "@/db/decode";
import { findEventRows, findEvents } from "@/db/log";
import { openDatabase } from "@/db/open";
import { rebuildStaleViews } from "@/db/rebuild";
import { VIEWS } from "@/db/views";
import { COMMAND_LINE } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/hash";
import { virtualClock } from "@/lib/core/time";
import { createSessions } from "@/lib/features/access/sessions";
import { type ActivityFilter, listActivity } from "@/lib/features/activity";
import { readCurve } from "@/lib/features/curves";
import { openDesk } from "@/lib/features/desk";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { openScratch } from "@/testing/doors/scratch";
import { serveApi } from "@/testing/doors/serve-api";
import { openForTest, runElsewhere } from "@/testing/support/database";

const frozen = (name: string) => join(import.meta.dirname, "1", name);
const TRUST = ["--key", frozen("public-key.pem"), "--authority", frozen("authority.pem")];
const EVENTS = 576;
const LAST_EVENT_MS = Date.parse("2026-01-06T15:00:00Z");
const ADMIN = { email: "admin@example.com", password: "format one test password" };
const AGENT_KEY = "cs_17d33edac43134c6f2ffd56a66748e2d4b1050cf01be2360549d6dd252ca6589";
const HOLD = { id: "6be62571de7af6332409c2c4", fingerprint: "c9cf00a6aec59680" };
const UNKNOWN_ORDER = "eadc2f6f46a0cbff44ee1b85";
const EMPTY_TABLES = [
  "audit_blocks",
  "password_links",
  "preconditions",
  "sessions",
  "setup_tokens",
  "sign_in_attempts",
  "timestamp_retries",
  "verifications",
];

function copyOfFormat1() {
  const scratch = openScratch();
  const dataDir = join(scratch.dir, "data");
  cpSync(frozen("data"), dataDir, { recursive: true });
  return { ...scratch, dataDir, location: join(dataDir, "countersign.db") };
}

/** Reads with no upgrade. */
function rowsOf(location: string, sql: string) {
  const db = new Libsql(location);
  onTestFinished(() => void db.close());
  return db.prepare(sql).raw().all();
}

const exportedEvents = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter((line) => "seq" in line);

async function expectSound(copy: ReturnType<typeof copyOfFormat1>, ...trust: string[]) {
  expect(await copy.json("doctor")).toMatchObject({ ok: true, problems: [] });
  expect(await copy.json("audit", "verify", ...trust)).toMatchObject({ verified: true, break: null });
}

test("the frozen files are as the release wrote them", () => {
  expect(sha256(readFileSync(frozen("data/countersign.db")))).toBe(
    "925d7175baf9c16359393bf0b7b15f10b9178ee8370181205cdf7481749f96f2",
  );
  expect(sha256(readFileSync(frozen("export.jsonl")))).toBe("1c07ea9163d73bc5dbc556997a26d6284aaa5081401190fbd5072f44c65fc99e");
});

test("the data holds all 71 types of event and all 41 reason codes, and rows in every view", () => {
  const { location } = copyOfFormat1();
  const events = exportedEvents(readFileSync(frozen("export.jsonl"), "utf8"));
  expect(new Set(events.map(({ type }) => type)).size).toBe(71);
  expect(new Set(events.flatMap(({ body }) => body.codes ?? [])).size).toBe(41);
  const tables = rowsOf(location, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name").flat();
  expect(tables.filter((table) => rowsOf(location, `SELECT 1 FROM ${table} LIMIT 1`).length === 0)).toEqual(EMPTY_TABLES);
});

test("it opens after one backup, with every event and hash unchanged, and the log still append-only", async () => {
  const { location, dataDir } = copyOfFormat1();
  const db = await openForTest(location, { onProgress() {} });
  expect((await findEventRows(db, {})).map(storedEventOf)).toEqual(exportedEvents(readFileSync(frozen("export.jsonl"), "utf8")));
  expect(await findEvents(db, {})).toHaveLength(EVENTS);
  expect(readdirSync(dataDir).filter((name) => name.endsWith(".backup"))).toHaveLength(1);
  expect(() => runElsewhere(location, "DELETE FROM events")).toThrow("append-only");
});

test("doctor and audit verify pass on an upgraded copy, say so on standard error alone, and leave the file as it was", async () => {
  const copy = copyOfFormat1();
  await expect(openDatabase(copy.location, { readOnly: true })).rejects.toThrow("older version");
  const { status, out, err } = await copy.run("doctor", "--json");
  expect([status, JSON.parse(out)]).toMatchObject([0, { ok: true, checked: { events: EVENTS } }]);
  expect(err).toContain("an upgraded temporary copy of it is read");
  expect(await copy.json("audit", "verify", ...TRUST)).toMatchObject({ verified: true, checked: EVENTS });
  expect(sha256(readFileSync(copy.location))).toBe(sha256(readFileSync(frozen("data/countersign.db"))));
  expect(readdirSync(copy.dataDir).filter((name) => name.endsWith(".backup"))).toEqual([]);
});

test.each([
  ["cell pointers", 8, 12],
  ["bytes", 0, 4096],
])("doctor reports a page with damaged %s, which no upgrade can get past", async (_, from, to) => {
  const copy = copyOfFormat1();
  const [page] = rowsOf(copy.location, "SELECT rootpage FROM sqlite_master WHERE name = 'closed_trades'").flat();
  const start = (Number(page) - 1) * 4096;
  writeFileSync(copy.location, readFileSync(copy.location).fill(0xff, start + from, start + to));
  const { status, out } = await copy.run("doctor", "--json");
  expect([status, JSON.parse(out)]).toMatchObject([1, { ok: false, logIsSound: false }]);
  expect(out).toContain("The file is damaged");
});

test.each([
  ["an edited event", `UPDATE events SET body = replace(body, '"v":1', '"v":1,"x":0') WHERE seq = 300`],
  ["a mandate that is gone", "DELETE FROM contents WHERE hash IN (SELECT hash FROM mandates)"],
])("doctor and audit verify report %s, which stops its views from being rebuilt", async (_, damage) => {
  const copy = copyOfFormat1();
  for (const [name] of rowsOf(copy.location, "SELECT name FROM sqlite_master WHERE type = 'trigger'"))
    runElsewhere(copy.location, `DROP TRIGGER ${name}`);
  runElsewhere(copy.location, damage);
  const [doctor, verify] = [await copy.run("doctor", "--json"), await copy.run("audit", "verify", "--json", ...TRUST)];
  expect([doctor.status, JSON.parse(doctor.out)]).toMatchObject([1, { ok: false, logIsSound: false }]);
  expect([verify.status, JSON.parse(verify.out)]).toMatchObject([1, { verified: false, firstBreakAt: expect.anything() }]);
});

test("backup copies it without upgrading it, and that copy can be restored", async () => {
  const copy = copyOfFormat1();
  const file = join(copy.dir, "old.db");
  await copy.json("backup", file);
  for (const location of [copy.location, file]) expect(rowsOf(location, "SELECT version FROM migrations")).toEqual([[1]]);
  const fresh = openScratch();
  await fresh.json("restore", file);
  expect(await fresh.json("doctor")).toMatchObject({ ok: true });
});

test("the database and the export verify with the public key", async () => {
  const copy = copyOfFormat1();
  for (const file of [[], [frozen("export.jsonl")]]) {
    expect(await copy.json("audit", "verify", ...file, ...TRUST)).toMatchObject({ verified: true, checked: EVENTS });
  }
});

test("every view can be rebuilt in place from its log", async () => {
  const copy = copyOfFormat1();
  const db = await openForTest(copy.location, { onProgress() {} });
  runElsewhere(copy.location, "UPDATE view_versions SET version = 0; DELETE FROM activities; UPDATE decisions SET agent = 'x'");
  await rebuildStaleViews(db, VIEWS, () => {});
  await expectSound(copy, ...TRUST);
});

test("the timeline holds what happened before the upgrade, and leaves replays out unless asked", async () => {
  const db = await openForTest(copyOfFormat1().location, { onProgress() {} });
  async function itemsOf(filter: ActivityFilter) {
    const items = [];
    for (let cursor: string | null | undefined; cursor !== null; ) {
      const page = await listActivity(db, COMMAND_LINE, { ...filter, cursor });
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }
  const all = await itemsOf({ replays: "true" });
  const types = ["decision.proposed", "fill.booked", "cash.adjusted", "split.booked", "halt.set", "halt.lifted", "hold.ended"];
  const logged = await findEvents(db, {
    types: [...types, "limit.latched", "break.recorded", "break.acknowledged", "mandate.set"],
  });
  expect(all.flatMap(({ id, kind }) => (kind === "unwatched" ? [] : Number(id))).sort((a, b) => a - b)).toEqual(
    logged.map(({ seq }) => seq),
  );
  expect(all.filter(({ summary }) => /undefined|null/.test(summary))).toEqual([]);
  expect(all.filter(({ evidence }) => evidence === "replay")).not.toEqual([]);
  expect(await itemsOf({})).toEqual(all.filter(({ evidence }) => evidence !== "replay"));
});

test("the user signs in", async () => {
  const db = await openForTest(copyOfFormat1().location, { onProgress() {} });
  const clock = virtualClock(LAST_EVENT_MS);
  const sessions = createSessions({
    db,
    clock,
    secret: "0123456789abcdef".repeat(4),
    publicUrl: "http://127.0.0.1:4400",
    onError: console.error,
  });
  const cookie = (await sessions.signIn(ADMIN, new Headers()))
    .map(({ name, value }) => `${name}=${encodeURIComponent(value)}`)
    .join("; ");
  expect(await sessions.actorOf(new Headers({ cookie }))).toMatchObject({ name: ADMIN.email, role: "admin" });
});

test("after `audit rotate --lost` it signs again, and the new export begins with the old events", async () => {
  const copy = copyOfFormat1();
  expect((await copy.run("audit", "checkpoint")).status).not.toBe(0);
  const { publicKey } = await copy.json("audit", "rotate", "--lost");
  const trust = [...TRUST, "--key", copy.file("new.pem", publicKey)];
  const file = join(copy.dir, "new.jsonl");
  await copy.json("audit", "export", "--out", file);
  expect(await copy.json("audit", "verify", file, ...trust)).toMatchObject({ verified: true });
  expect(exportedEvents(readFileSync(file, "utf8")).slice(0, EVENTS)).toEqual(
    exportedEvents(readFileSync(frozen("export.jsonl"), "utf8")),
  );
  await expectSound(copy, ...trust);
});

test("the hold is approved, the unknown order is recovered, and the agent's key trades on", async () => {
  const copy = copyOfFormat1();
  const { origin, clock } = await serveApi(copy.env);
  clock.setMs(LAST_EVENT_MS + 60_000);
  const operatorKey = await copy.addKey("operator");
  async function call(key: string, path: string, body?: object) {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    return (
      await fetch(`${origin}/api/v1${path}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) })
    ).json();
  }

  expect(
    await call(operatorKey, `/decisions/${HOLD.id}/approval`, { fingerprint: HOLD.fingerprint, approve: true }),
  ).toMatchObject({
    verdict: "allowed",
    order: { status: "filled", filledQty: "12" },
  });

  expect(await call(operatorKey, `/decisions/${UNKNOWN_ORDER}`)).toMatchObject({ order: { status: "unknown" } });
  const desk = await openDesk({ location: copy.location, clock, env: {}, publicUrl: () => origin });
  await syncAccount(desk.gate, "recovering");
  await desk.close();
  expect(await call(operatorKey, `/decisions/${UNKNOWN_ORDER}`)).toMatchObject({ order: { status: "filled", filledQty: "2" } });
  expect(await copy.json("paper", "ledger", "recovering")).toMatchObject({ orders: 1 });

  const snapshot = await call(AGENT_KEY, "/snapshots", { account: "paper" });
  expect(snapshot).toMatchObject({ status: "ready", positions: { ACME: "32" } });
  const action = { type: "order", symbol: "BOLT", side: "buy", qty: 2 };
  expect(
    await call(AGENT_KEY, "/decisions", { account: "paper", snapshotId: snapshot.id, requestId: "after-upgrade", action }),
  ).toMatchObject({
    verdict: "allowed",
    order: { status: "filled" },
  });
  await expectSound(copy, ...TRUST);
});

test("an account's exposure is known from its first read after the upgrade, even if nothing has moved", async () => {
  const clock = virtualClock(LAST_EVENT_MS + 1000);
  const desk = await openDesk({ location: copyOfFormat1().location, clock, publicUrl: () => "http://127.0.0.1:4400" });
  onTestFinished(() => desk.close());
  const latest = async () => (await readCurve(desk.db, COMMAND_LINE, { account: "rules" })).points.at(-1);
  expect(await latest()).toMatchObject({ equity: "9994.5", long: null, short: null });
  await syncAccount(desk.gate, "rules");
  expect(await latest()).toMatchObject({ equity: "9994.5", result: "-5.5", long: "0", short: "0" });
});
