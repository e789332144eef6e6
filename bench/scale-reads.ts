import type { Database } from "@/db/database";
import { loadSnapshotRecord } from "@/db/decision-record";
import { readHead } from "@/db/log";
import { COMMAND_LINE as ACTOR } from "@/lib/core/actor";
import { viewpointOf } from "@/lib/core/memory/viewpoint";
import { DAY_MS, iso, msOf } from "@/lib/core/time";
import { listActivity } from "@/lib/features/activity";
import { listChoices } from "@/lib/features/decisions/list/facets";
import { type DecisionFilter, listDecisions } from "@/lib/features/decisions/list/list-decisions";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { retrieve } from "@/lib/features/memory/items/retrieve";
import { rankOutcomes } from "@/lib/features/memory/outcomes/recall-outcomes";
import { readAttention } from "@/lib/features/overview/attention";
import { readOverview } from "@/lib/features/overview/overview";

const ACCOUNT = "momentum";
const TRACES = 200;
const FACETS = [
  "account",
  "agent",
  "model",
  "mandateVersion",
  "strategy",
  "symbol",
  "verdict",
  "code",
  "flag",
  "evidence",
] as const;

/** Resolves to how many things it found, so that a fast empty answer cannot pass for a fast full one. */
export type Read = () => Promise<number>;

async function one<Row>(db: Database, sql: string): Promise<Row> {
  const row = await db.get<Row>(sql, [ACCOUNT]);
  if (!row) throw new Error(`The database has no row for ${sql}`);
  return row;
}

function filtersOf(
  usual: Record<"agent" | "model" | "strategy" | "symbol", string>,
  now: string,
): Record<string, DecisionFilter> {
  const [from, to] = [iso(msOf(now) - 7 * DAY_MS), iso(msOf(now) - DAY_MS)];
  return {
    none: {},
    account: { account: ACCOUNT },
    agent: { agent: usual.agent },
    model: { model: usual.model },
    "mandate version": { mandateVersion: 2 },
    strategy: { strategy: usual.strategy },
    symbol: { symbol: usual.symbol },
    verdict: { verdict: "rejected" },
    code: { code: "quote_stale" },
    flag: { flag: "cadence" },
    evidence: { evidence: "simulation" },
    period: { from, to },
    words: { q: "target weight" },
    "mandate version, no match": { mandateVersion: 9999 },
    "account and code, no match": { account: ACCOUNT, code: "market_closed" },
    "symbol and evidence, no match": { symbol: usual.symbol, evidence: "live" },
    "period and symbol, no match": { from, to, symbol: "NONE" },
    "agent and strategy, no match": { agent: usual.agent, strategy: "rebalance" },
  };
}

/** What the console and an agent ask of a database, by name. */
export async function readsOf(db: Database): Promise<Record<string, Read>> {
  const { now } = await one<{ now: string }>(db, "SELECT max(at) AS now FROM decisions WHERE ? <> ''");
  const usual = await one<Parameters<typeof filtersOf>[0]>(
    db,
    "SELECT agent, model, strategy, symbol FROM decisions WHERE account = ? AND symbol IS NOT NULL ORDER BY seq LIMIT 1",
  );
  const head = await readHead(db);
  const traced = await db.all<{ id: string }>(
    "SELECT (SELECT id FROM decisions WHERE seq >= value ORDER BY seq LIMIT 1) AS id FROM json_each(?)",
    [JSON.stringify(Array.from({ length: TRACES }, (_, index) => Math.floor((head.seq * index * 0.9973) / TRACES)))],
  );
  const first = await one<{ id: string }>(db, "SELECT id FROM snapshots WHERE account = ? ORDER BY seq LIMIT 1");
  const snapshot = await loadSnapshotRecord(db, first.id);
  if (!snapshot) throw new Error(`Snapshot ${first.id} cannot be read.`);
  const view = { ...viewpointOf(ACCOUNT, snapshot, head.seq), cutoff: now };

  const reads: Record<string, Read> = {};
  for (const range of ["24h", "30d"] as const) {
    reads[`Overview: ${range}`] = async () =>
      (await readOverview(db, ACTOR, { range, evidence: null, page: 1 }, now))?.reasons.length ?? 0;
  }
  reads["Overview: needs attention"] = async () => (await readAttention(db, ACTOR, {}, now)).items.length;
  for (const [name, filter] of Object.entries(filtersOf(usual, now))) {
    reads[`Filter: ${name}`] = async () => (await listDecisions(db, ACTOR, filter)).items.length;
  }
  const timelines = {
    all: {},
    "an account": { account: ACCOUNT },
    "a rare kind": { kind: "mandate" },
    "a week ago": { to: iso(msOf(now) - 7 * DAY_MS) },
  };
  for (const [name, filter] of Object.entries(timelines)) {
    reads[`Activity: ${name}`] = async () => (await listActivity(db, ACTOR, filter, now)).items.length;
  }
  reads["Counts: all ten filters"] = async () => {
    const lists = await Promise.all(FACETS.map((facet) => listChoices(db, ACTOR, { facet, filter: {} })));
    return lists.flatMap(({ choices }) => choices).length;
  };
  const counted = { "an account": { account: ACCOUNT }, "the last 7 days": { from: iso(msOf(now) - 7 * DAY_MS) } };
  for (const [name, filter] of Object.entries(counted)) {
    reads[`Counts: codes of ${name}`] = async () => (await listChoices(db, ACTOR, { facet: "code", filter })).choices.length;
  }
  let turn = 0;
  reads.Trace = async () => Number((await readTrace(db, ACTOR, { id: traced[turn++ % TRACES]?.id ?? "" })) !== null);
  reads["Recall: by words"] = async () => (await retrieve(db, view, { query: "FENWYK pullbacks" })).length;
  reads["Recall: outcomes"] = async () => (await rankOutcomes(db, view, { symbol: usual.symbol })).memories.length;
  // Folds are kept for each Database object, so a new one has none.
  reads["Recall: outcomes, first after a trade"] = async () =>
    (await rankOutcomes(Object.create(db), view, { symbol: usual.symbol })).memories.length;
  return reads;
}
