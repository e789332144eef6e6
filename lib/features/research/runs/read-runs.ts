import { and, desc, eq, getTableColumns, isNull, or, type SQL } from "drizzle-orm";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { among, ifGiven } from "@/db/filters";
import { researchRuns, researchWork } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { EvolutionResult, EvolutionState } from "../evolution/types";
import type { EvolutionRunSettings } from "./requests";
import type { ResearchRun, RunKind, RunSeries, RunSummary } from "./run";

export const MAX_RUNS_LISTED = 200;

export type RunRow = typeof researchRuns.$inferSelect & { leaseUntilMs: number | null };

function selectRuns(db: Database, actor: Actor, where: SQL | undefined) {
  authorize(actor, "read");
  const isVisible = actor.accounts ? or(isNull(researchRuns.account), among(researchRuns.account, actor.accounts)) : undefined;
  return db.orm
    .select({ ...getTableColumns(researchRuns), leaseUntilMs: researchWork.leaseUntilMs })
    .from(researchRuns)
    .leftJoin(researchWork, eq(researchWork.runId, researchRuns.id))
    .where(and(isVisible, where));
}

export function runSummaryOf(row: RunRow, nowMs: number) {
  const abandoned = row.status === "running" && (row.leaseUntilMs ?? 0) <= nowMs;
  return {
    id: row.id,
    kind: row.kind,
    label: row.label,
    by: row.author,
    /** The account whose trades it reads, if any. */
    account: row.account,
    model: row.model,
    series: row.series === null ? null : (JSON.parse(row.series) as RunSeries),
    status: abandoned ? "interrupted" : row.status,
    progress: { done: row.done, total: row.total },
    /** This run's trials, without the earlier ones on its data. */
    trials: row.trials,
    holdoutOpened: row.holdoutSeq !== null,
    /** One sentence: what it found, or why it stopped. */
    summary: abandoned ? "The run's process stopped answering." : row.summary,
    startedAt: row.startedAt,
    endedAt: row.endedAt,
  };
}

/** Newest first. */
export async function listRuns(
  db: Database,
  actor: Actor,
  { nowMs, kind, limit = MAX_RUNS_LISTED }: { nowMs: number; kind?: RunKind; limit?: number },
): Promise<RunSummary[]> {
  const rows = await selectRuns(db, actor, ifGiven(eq, researchRuns.kind, kind))
    .orderBy(desc(researchRuns.seq))
    .limit(Math.min(limit, MAX_RUNS_LISTED));
  return rows.map((row) => runSummaryOf(row, nowMs));
}

export async function readRunRow(db: Database, actor: Actor, id: string): Promise<RunRow> {
  const [row] = await selectRuns(db, actor, eq(researchRuns.id, id));
  if (!row) throw refusal("not_found", `There is no research run ${id.slice(0, 80)}.`);
  return row;
}

/** Refuses with `not_found`. The caller names the types that go with the run's `kind`. */
export async function readRun<Settings = unknown, Result = unknown, State = unknown>(
  db: Database,
  actor: Actor,
  { id, nowMs }: { id: string; nowMs: number },
): Promise<ResearchRun<Settings, Result, State>> {
  const row = await readRunRow(db, actor, id);
  const [work] = await db.orm.select().from(researchWork).where(eq(researchWork.runId, id));
  return {
    ...runSummaryOf(row, nowMs),
    settings: await readContent<Settings>(db, row.settings),
    result: row.result === null ? null : await readContent<Result>(db, row.result),
    state: JSON.parse(work?.state ?? "null"),
  };
}

export type LoggedEvolution = ResearchRun<EvolutionRunSettings, EvolutionResult, EvolutionState>;

/** The newest evolutions, or the one that `id` names, and how many there are. An evolution belongs to no account. */
export async function readEvolutionLog(
  db: Database,
  actor: Actor,
  { id, limit, nowMs }: { id?: string; limit: number; nowMs: number },
): Promise<{ runs: LoggedEvolution[]; total: number }> {
  const wanted = id === undefined ? await listRuns(db, actor, { kind: "evolution", limit, nowMs }) : [{ id }];
  const runs: LoggedEvolution[] = [];
  for (const each of wanted) {
    const run = await readRun<EvolutionRunSettings, EvolutionResult, EvolutionState>(db, actor, { id: each.id, nowMs });
    if (run.kind !== "evolution") throw refusal("not_found", `Run ${run.id} is a ${run.kind}, not an evolution.`);
    runs.push(run);
  }
  return { runs, total: await db.orm.$count(researchRuns, eq(researchRuns.kind, "evolution")) };
}
