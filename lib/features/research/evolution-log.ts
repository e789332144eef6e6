import { eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { researchRuns } from "@/db/schema/research";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { EvolutionResult, EvolutionState } from "./evolution/types";
import { listRuns, readRun } from "./runs/read-runs";
import type { EvolutionRunSettings } from "./runs/requests";
import type { ResearchRun } from "./runs/run";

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
