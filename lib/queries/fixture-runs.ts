import { desc, eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { fixtureResults, fixtureRuns } from "@/db/schema/fixtures";
import { type Actor, authorize } from "@/lib/core/actor";

const RUNS_LISTED = 20;

export type FixtureRun = typeof fixtureRuns.$inferSelect;

/** One thing that a step checked, with both sides written out. */
export interface Comparison {
  path: string;
  expected: string;
  actual: string;
  passed: boolean;
}

export interface StepReport {
  step: number;
  kind: string;
  line: number;
  passed: boolean;
  comparisons: Comparison[];
  decisionIds: string[];
}

export type ScenarioRow = Omit<typeof fixtureResults.$inferSelect, "steps">;
export type ScenarioReport = Omit<ScenarioRow, "runId" | "position"> & { steps: StepReport[] };

export interface LastResult extends Pick<ScenarioRow, "runId" | "position" | "passed">, Pick<FixtureRun, "at" | "author"> {}

export interface FixtureHistory {
  runs: FixtureRun[];
  last: Record<string, LastResult>;
}

/** The newest runs, and the last result of each of these packaged scenarios. Runs hold nothing of real accounts. */
export async function fixtureHistory(db: Database, actor: Actor, { fixtures }: { fixtures: string[] }): Promise<FixtureHistory> {
  authorize(actor, "read");
  const runs = await db.orm.select().from(fixtureRuns).orderBy(desc(fixtureRuns.seq)).limit(RUNS_LISTED);
  const rows = await db.all<Omit<LastResult, "passed"> & { fixture: string; passed: number }>(
    `SELECT result.fixture, run_id AS runId, position, result.passed, run.at, run.author
     FROM json_each(?) AS wanted
     JOIN fixture_results AS result ON result.rowid = (SELECT max(rowid) FROM fixture_results WHERE fixture = wanted.value)
     JOIN fixture_runs AS run ON run.id = run_id`,
    [JSON.stringify(fixtures)],
  );
  return { runs, last: Object.fromEntries(rows.map(({ fixture, ...row }) => [fixture, { ...row, passed: row.passed === 1 }])) };
}

export interface RunView {
  run: FixtureRun;
  scenarios: ScenarioRow[];
  shown: ScenarioRow & { steps: StepReport[] };
}

/** A run with one scenario's steps: the one at `position`, or else the first that failed. */
export async function readFixtureRun(
  db: Database,
  actor: Actor,
  { id, position }: { id: string; position?: number },
): Promise<RunView | null> {
  authorize(actor, "read");
  const [run] = await db.orm.select().from(fixtureRuns).where(eq(fixtureRuns.id, id));
  const rows = await db.orm.select().from(fixtureResults).where(eq(fixtureResults.runId, id)).orderBy(fixtureResults.position);
  const shown = position === undefined ? (rows.find(({ passed }) => !passed) ?? rows[0]) : rows[position];
  if (!run || !shown) return null;
  return { run, scenarios: rows.map(({ steps: _, ...row }) => row), shown: { ...shown, steps: JSON.parse(shown.steps) } };
}
