// Reads at 1,000,000 decisions against the same reads at 10,000; bytes per decision; reconciling holding entries.

import { existsSync, mkdirSync, renameSync, rmSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import { openDatabase } from "@/db/open";
import { Store } from "@/db/store";
import { Draft } from "@/lib/core/account/draft";
import { reconcileHoldings } from "@/lib/core/account/holdings";
import { hashesNamedBy } from "@/lib/core/events/events";
import type { AccountState } from "@/lib/core/state/account-state";
import { type IsoTime, iso, virtualClock } from "@/lib/core/time";
import { fillDemo } from "@/lib/features/demo/fill";
import { openDesk } from "@/lib/features/desk";
import { machine, printRow, scratchFolder } from "./common/harness";
import { FLEETS, multiply } from "./scale-fill";
import { type Read, readsOf } from "./scale-reads";

const REAL = 1000;
const SMALL = REAL * FLEETS;
const MOST_RATIO = 2;
const MOST_BYTES = 4096;
const HOLDING_ENTRIES = 1000;
const ROUNDS = { warming: 3, least: 7, most: 101 };
const MS_PER_ROW = 400;
const END_MS = Date.UTC(2026, 0, 26, 15, 40);

/** The first whose pattern matches a table's name takes the table and its indexes. */
const PARTS: [name: string, tables: RegExp][] = [
  ["The log", /^events$/],
  ["Snapshot layers and mandates", /^contents$/],
  ["The paper venue's books", /^paper_/],
  ["Views and everything else", /./],
];

async function bytesOfModelText(db: Database): Promise<number> {
  const hashes = (await findEvents(db, { types: ["decision.proposed"] })).flatMap(hashesNamedBy);
  const sql =
    "SELECT total(length(deflated) + 2 * length(hash)) AS bytes FROM contents WHERE hash IN (SELECT value FROM json_each(?))";
  return (await db.get<{ bytes: number }>(sql, [JSON.stringify(hashes)]))?.bytes ?? 0;
}

/** Pages in use, divided by decisions. Prompts and responses are left out. Give it a database that the gate itself wrote. */
async function bytesPerDecision(db: Database): Promise<Map<string, number>> {
  const decisions = (await db.get<{ n: number }>("SELECT count(*) AS n FROM decisions"))?.n ?? 0;
  const modelBytes = await bytesOfModelText(db);
  const tables = await db.all<{ name: string; bytes: number }>(
    "SELECT tbl_name AS name, sum(pgsize) AS bytes FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1",
  );
  const parts = new Map(PARTS.map(([name]) => [name, 0]));
  for (const { name, bytes } of tables) {
    const [part = ""] = PARTS.find(([, pattern]) => pattern.test(name)) ?? [];
    parts.set(part, (parts.get(part) ?? 0) + (bytes - (name === "contents" ? modelBytes : 0)) / decisions);
  }
  return parts;
}

/** One pass, in memory, over an account whose `entries` holding entries all lack a position. Gives how many it pruned. */
function pruning(account: AccountState, entries: number, now: IsoTime): () => Promise<number> {
  const holdings = Object.fromEntries(Array.from({ length: entries }, (_, index) => [`GHOST${index}`, now]));
  const state = { ...account, holdings };
  return async () => {
    const draft = new Draft(account.config.id, state, now);
    reconcileHoldings(draft, {});
    return draft.events.filter(({ type }) => type === "holding.pruned").length;
  };
}

const { values } = parseArgs({
  options: {
    decisions: { type: "string", default: "1000000" },
    keep: { type: "string" },
    only: { type: "string", default: "" },
    cpu: { type: "boolean" },
  },
});

/** On a busy machine, the time on the clock is mostly other programs'. */
function nowMs(): number {
  if (!values.cpu) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const whole = (n: number): string => Math.round(n).toLocaleString("en-US");

/** The reads take turns, so that a change in the machine's load falls on all of them. */
async function medians(...reads: Read[]): Promise<{ ms: number; found: number }[]> {
  const runs = reads.map((read) => ({ read, times: [] as number[], found: 0 }));
  const untilMs = nowMs() + MS_PER_ROW;
  for (let round = -ROUNDS.warming; round < ROUNDS.most && (round < ROUNDS.least || nowMs() < untilMs); round++) {
    for (const run of runs) {
      const startMs = nowMs();
      run.found = await run.read();
      if (round >= 0) run.times.push(nowMs() - startMs);
    }
  }
  return runs.map(({ times, found }) => ({ ms: times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN, found }));
}

async function makeTemplate(path: string): Promise<void> {
  const clock = virtualClock(END_MS);
  const desk = await openDesk({ location: ":memory:", clock, publicUrl: () => "http://127.0.0.1:4400" });
  await fillDemo(desk, clock, { decisions: REAL, seed: 1 });
  await desk.gate.idle();
  rmSync(`${path}.partial`, { force: true });
  await desk.db.all("VACUUM INTO ?", [`${path}.partial`]);
  await desk.close();
  renameSync(`${path}.partial`, path);
}

function openFilled(folder: string, template: string, decisions: number): Promise<Database> {
  const path = join(folder, `${decisions}.db`);
  if (!existsSync(path)) {
    const needed = (statSync(template).size * decisions) / REAL;
    const { bavail, bsize } = statfsSync(folder);
    if (bavail * bsize < 1.5 * needed) throw new Error(`${folder} needs ${whole((1.5 * needed) / 1e6)} MB free.`);
    const startMs = performance.now();
    multiply(template, path, decisions / REAL);
    console.log(`Filled ${whole(decisions)} decisions in ${whole((performance.now() - startMs) / 1000)} s`);
  }
  return openDatabase(path, { readOnly: true });
}

async function compareReads(small: Database, large: Database, decisions: number, only: RegExp): Promise<void> {
  const [few, many] = [await readsOf(small), await readsOf(large)];
  console.log(`\n| Read | Found | ms at ${whole(SMALL)} | ms at ${whole(decisions)} | Ratio | At most ${MOST_RATIO} |`);
  printRow("---", "---:", "---:", "---:", "---:", "---");
  for (const [name, read] of Object.entries(few).filter(([name]) => only.test(name))) {
    const [a, b] = await medians(read, many[name] as Read);
    if (!a || !b) continue;
    const ratio = b.ms / a.ms;
    printRow(
      name,
      `${a.found}, ${b.found}`,
      a.ms.toFixed(2),
      b.ms.toFixed(2),
      ratio.toFixed(1),
      ratio <= MOST_RATIO ? "yes" : "NO",
    );
  }
}

async function measureReal(db: Database): Promise<void> {
  console.log("\n| On disk | Bytes per decision |\n| --- | ---: |");
  const parts = await bytesPerDecision(db);
  for (const [name, bytes] of parts) printRow(name, whole(bytes));
  const total = [...parts.values()].reduce((a, b) => a + b);
  printRow(`Total (${total <= MOST_BYTES ? "within" : "OVER"} ${whole(MOST_BYTES)})`, whole(total));

  const account = await new Store(db, virtualClock(END_MS)).load("momentum");
  if (!account) throw new Error("The demo has no account momentum.");
  const [pass] = await medians(pruning(account, HOLDING_ENTRIES, iso(END_MS)));
  if (pass) console.log(`\nPruning ${whole(pass.found)} holding entries, in memory: ${whole(pass.ms * 1000)} µs`);
}

const decisions = Number(values.decisions);
if (!(decisions >= SMALL && decisions % SMALL === 0)) throw new Error(`--decisions: expected a multiple of ${SMALL}.`);
const folder = values.keep ?? scratchFolder();
mkdirSync(folder, { recursive: true });
console.log(machine());
const template = join(folder, "template.db");
if (!existsSync(template)) await makeTemplate(template);
const real = await openDatabase(template, { readOnly: true });
const [small, large] = [await openFilled(folder, template, SMALL), await openFilled(folder, template, decisions)];
await compareReads(small, large, decisions, new RegExp(values.only, "i"));
await measureReal(real);
for (const db of [real, small, large]) db.close();
