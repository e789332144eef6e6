import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Run, RunKind, RunStatus, RunSummary } from "./run";

export const MAX_RUNS_LISTED = 200;

export interface RunRow {
  id: string;
  step: number;
  kind: RunKind;
  label: string;
  author: string;
  account: string | null;
  model: string | null;
  series: string | null;
  settings: string;
  status: RunStatus;
  done: number;
  total: number;
  trials: number;
  holdout_seq: number | null;
  summary: string | null;
  result: string | null;
  started_at: string;
  ended_at: string | null;
  lease_until_ms: number | null;
}

const WITHIN_REACH = `SELECT r.*, w.lease_until_ms FROM research_runs r LEFT JOIN research_work w ON w.run_id = r.id
  WHERE (r.account IS NULL OR ? IS NULL OR r.account IN (SELECT value FROM json_each(?)))`;

function reachOf(actor: Actor): (string | null)[] {
  authorize(actor, "read");
  const accounts = actor.accounts && JSON.stringify(actor.accounts);
  return [accounts, accounts];
}

export function summaryOf(row: RunRow, nowMs: number): RunSummary {
  const abandoned = row.status === "running" && (row.lease_until_ms ?? 0) <= nowMs;
  return {
    id: row.id,
    kind: row.kind,
    label: row.label,
    by: row.author,
    account: row.account,
    model: row.model,
    series: row.series === null ? null : JSON.parse(row.series),
    status: abandoned ? "interrupted" : row.status,
    progress: { done: row.done, total: row.total },
    trials: row.trials,
    holdoutOpened: row.holdout_seq !== null,
    summary: abandoned ? "Its process stopped answering." : row.summary,
    startedAt: row.started_at,
    endedAt: row.ended_at,
  };
}

/** Newest first. */
export async function listRuns(
  db: Database,
  actor: Actor,
  { nowMs, kind, limit = MAX_RUNS_LISTED }: { nowMs: number; kind?: RunKind; limit?: number },
): Promise<RunSummary[]> {
  const rows = await db.all<RunRow>(`${WITHIN_REACH} AND r.kind = coalesce(?, r.kind) ORDER BY r.seq DESC LIMIT ?`, [
    ...reachOf(actor),
    kind ?? null,
    Math.min(limit, MAX_RUNS_LISTED),
  ]);
  return rows.map((row) => summaryOf(row, nowMs));
}

export async function readRunRow(db: Database, actor: Actor, id: string): Promise<RunRow> {
  const row = await db.get<RunRow>(`${WITHIN_REACH} AND r.id = ?`, [...reachOf(actor), id]);
  if (!row) throw refusal("not_found", `There is no research run ${id.slice(0, 80)}.`);
  return row;
}

/** Refuses with `not_found`. The caller names the types that go with the run's `kind`. */
export async function readRun<Settings = unknown, Result = unknown, State = unknown>(
  db: Database,
  actor: Actor,
  { id, nowMs }: { id: string; nowMs: number },
): Promise<Run<Settings, Result, State>> {
  const row = await readRunRow(db, actor, id);
  const work = await db.get<{ state: string | null }>("SELECT state FROM research_work WHERE run_id = ?", [id]);
  return {
    ...summaryOf(row, nowMs),
    settings: await readContent<Settings>(db, row.settings),
    result: row.result === null ? null : await readContent<Result>(db, row.result),
    state: JSON.parse(work?.state ?? "null"),
  };
}
