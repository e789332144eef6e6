// @module-tag slow
import { drizzle } from "drizzle-orm/sqlite-proxy";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openDatabase } from "@/db/open";
import { projectEvent } from "@/db/views";
import { COMMAND_LINE } from "@/lib/core/actor";
import { HOUR_MS, iso } from "@/lib/core/time";
import { readExportPage } from "../list/export-page";
import { streamExport } from "../list/export-stream";
import { listChoices } from "../list/facets";
import { findDecisions } from "../list/find-decisions";
import { listDecisions } from "../list/list-decisions";
import { deleteView, listSavedViews, saveView } from "../list/saved-views";
import { countDecisions } from "./counts";

const db = await openDatabase(":memory:");
const START = Date.parse("2026-03-02T00:00:00Z");
const TOTAL = 1200;
const ONLY_B = { name: "analyst-1", role: "analyst", accounts: ["B"] } as const;

/** Recorded out of time order. Every third is held, and then expires, is approved or still waits. */
function eventsOf(seq) {
  const decisionId = `d${seq}`;
  const event = (type, body) => ({ seq, type, account: "ABCD"[seq % 4], body: { time: iso(START), decisionId, ...body } });
  const judged = (verdict, codes) =>
    event("decision.judged", { verdict, codes, flags: seq % 7 ? [] : ["odd"], summary: "", mandateVersion: 1 });
  const proposed = event("decision.proposed", {
    time: iso(START + (((seq * 37) % 400) * HOUR_MS) / 4),
    evidence: seq % 4 ? "paper" : "replay",
    kind: "proposal",
    requestId: decisionId,
    agent: "agent-1",
    strategy: seq % 2 ? "trend" : undefined,
    model: seq % 5 ? { name: `model-${seq % 2}` } : undefined,
    rationale: "momentum",
    action: { type: "order", side: "buy", qty: "1", symbol: seq % 5 ? "X" : "Y" },
  });
  if (seq % 3) return [proposed, judged("abstained", ["quote_stale", "insufficient_capital"])];
  const endings = [[event("hold.ended", { status: "expired", codes: ["quote_stale"] })], [judged("allowed", [])], []];
  return [proposed, judged("held", ["insufficient_capital"]), ...endings[(seq / 3) % 3]];
}

beforeAll(() =>
  db.commit(
    Array.from({ length: TOTAL }, (_, i) => eventsOf(i + 1))
      .flat()
      .flatMap(projectEvent),
  ),
);
afterAll(() => db.close());

async function listAll(actor, filter) {
  const rows = [];
  let cursor: string | undefined;
  do {
    const page = await listDecisions(db, actor, { ...filter, cursor, limit: 200 });
    rows.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return rows;
}

const PERIODS = [{}, { from: "2026-03-02T05:20:00.000Z", to: "2026-03-05T07:40:00.000Z" }, { to: "2026-03-03T00:15:00.000Z" }];

test.each([
  ["everyone's accounts", COMMAND_LINE, {}],
  ["one account", COMMAND_LINE, { account: "A" }],
  ["a limited user", ONLY_B, {}],
  ["one verdict", COMMAND_LINE, { verdict: "rejected", evidence: "paper" }],
])("counts equal the list for %s, after holds change their verdicts", async (_name, actor, scope) => {
  for (const period of PERIODS) {
    const rows = await listAll(actor, { ...scope, ...period });
    expect(rows.length).toBeGreaterThan(10);
    for (const dimension of ["all", "account", "agent", "model", "mandateVersion", "strategy", "symbol", "code", "flag"]) {
      for (const [bucket, ms] of [[undefined], ["hour", HOUR_MS], ["day", 24 * HOUR_MS]]) {
        const expected = {};
        for (const row of rows) {
          for (const value of { all: [""], code: row.codes, flag: row.flags }[dimension] ?? [row[dimension] ?? []].flat()) {
            const key = [ms && iso(Math.floor(Date.parse(row.at) / ms) * ms), value, row.verdict, row.evidence].join();
            expected[key] = (expected[key] ?? 0) + 1;
          }
        }
        const counts = await countDecisions(db, actor, { ...scope, ...period, dimension, bucket });
        expect(Object.fromEntries(counts.map((c) => [[c.bucket, c.value, c.verdict, c.evidence].join(), c.n]))).toEqual(expected);
      }
    }
  }
});

test("a reason lists the decisions that carry it now", async () => {
  const all = await listAll(COMMAND_LINE, {});
  for (const code of ["quote_stale", "insufficient_capital"]) {
    expect(await listAll(COMMAND_LINE, { code })).toEqual(all.filter((row) => row.codes.includes(code)));
  }
});

test.each([
  { account: "A" },
  { agent: "a" },
  { model: "m" },
  { mandateVersion: 2 },
  { strategy: "s" },
  { symbol: "X" },
  { verdict: "held" },
  { evidence: "live" },
  { code: "quote_stale" },
  { flag: "odd" },
  PERIODS[1],
  { q: "momentum" },
])("%o is read in order from an index", async (filter) => {
  let plan = "";
  const explain = async (sql, args) => {
    plan = JSON.stringify(await db.all(`EXPLAIN QUERY PLAN ${sql}`, args));
    return { rows: [] };
  };
  await findDecisions({ ...db, orm: drizzle(explain) }, COMMAND_LINE, filter, 50);
  expect(plan).toContain("SEARCH");
  expect(plan).not.toMatch(/TEMP B-TREE|SCAN (decisions|decision_tags)\b/);
});

test("any two filters list what both allow, in order, whichever index is walked", async () => {
  const filters = [
    ...[{ account: "B" }, { symbol: "Y" }, { symbol: "Z" }, { strategy: "trend" }, { model: "model-0" }, { mandateVersion: 1 }],
    ...[{ verdict: "held" }, { evidence: "replay" }, { code: "quote_stale" }, { flag: "odd" }, PERIODS[1]],
  ];
  const meets = (row, { code, flag, from, to, ...exact }) =>
    Object.entries(exact).every(([key, value]) => row[key] === value) &&
    (!code || row.codes.includes(code)) &&
    (!flag || row.flags.includes(flag)) &&
    (!from || (row.at >= from && row.at < to));
  for (const actor of [COMMAND_LINE, ONLY_B]) {
    const all = await listAll(actor, {});
    for (const filter of filters.flatMap((a, index) => filters.slice(index).map((b) => ({ ...a, ...b })))) {
      const rows = all.filter((row) => meets(row, filter));
      const expected = (filter.from ? rows.sort((a, b) => b.at.localeCompare(a.at)) : rows).map(({ seq }) => seq);
      const first = await findDecisions(db, actor, filter, 7);
      const rest = first.length > 0 ? await findDecisions(db, actor, { ...filter, cursor: `${first.at(-1)}` }, TOTAL) : [];
      expect([...first, ...rest], JSON.stringify(filter)).toEqual(expected);
    }
  }
});

test("the shortest index is walked, and none when the rollups rule out a match", async () => {
  const walks = async (filter) => {
    const seen = [];
    const orm = drizzle(async (sql, args) => {
      if (!sql.includes("decision_counts")) seen.push(sql);
      return { rows: (await db.all(sql, args)).map(Object.values) };
    });
    await findDecisions({ ...db, orm }, COMMAND_LINE, filter, 50);
    return seen;
  };
  expect(await walks({ symbol: "X", verdict: "held" })).toEqual([expect.stringContaining("decisions_verdict")]);
  expect(await walks({ symbol: "Y", verdict: "abstained" })).toEqual([expect.stringContaining("decisions_symbol")]);
  expect(await walks({ account: "A", strategy: "trend" })).toEqual([]);
  expect(await walks({ ...PERIODS[1], symbol: "Z" })).toEqual([]);
});

test("choices are counted exactly from rollups, and otherwise up to a thousand", async () => {
  const agents = async (filter, actor = COMMAND_LINE) => (await listChoices(db, actor, { facet: "agent", filter })).choices;
  expect(await agents({})).toEqual([{ value: "agent-1", n: TOTAL, capped: false }]);
  expect(await agents({ q: "momentum" })).toEqual([{ value: "agent-1", n: 1000, capped: true }]);
  expect(await agents({ q: "momentum" }, ONLY_B)).toEqual([{ value: "agent-1", n: TOTAL / 4, capped: false }]);
  await expect(agents({ account: "A" }, ONLY_B)).rejects.toMatchObject({ code: "forbidden" });
});

test("an export holds every page of the user's own accounts, under one header", async () => {
  const stream = await streamExport((filter) => readExportPage(db, ONLY_B, filter), { format: "csv" });
  const lines = (await new Response(stream).text()).trimEnd().split("\r\n");
  expect(lines).toHaveLength(TOTAL / 4 + 1);
  expect(new Set(lines.slice(1).map((line) => line.split(",")[2]))).toEqual(new Set(['"B"']));
});

test("an export reads no further than its reader has", async () => {
  let pages = 0;
  const stream = await streamExport(async () => ({ items: [], nextCursor: ++pages < 100 ? "1" : null }), { format: "jsonl" });
  await stream.getReader().read();
  await new Promise(setImmediate);
  expect(pages).toBe(2);
});

test("saved views belong to one user", async () => {
  await saveView(db, ONLY_B, { name: "Held", search: "?verdict=held" });
  await deleteView(db, COMMAND_LINE, "Held");
  expect(await listSavedViews(db, COMMAND_LINE)).toEqual([]);
  expect(await listSavedViews(db, ONLY_B)).toEqual([{ name: "Held", search: "?verdict=held" }]);
});
