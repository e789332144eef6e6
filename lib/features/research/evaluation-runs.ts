import type { DatabaseSource } from "@/db/location";
import { type Actor, authorize } from "@/lib/core/actor";
import type { Clock } from "@/lib/core/time";
import { type BackgroundRun, createBackgroundRuns, runJob } from "@/lib/features/jobs";
import type { AgentChoice, CaseSource, EvaluationOptions, EvaluationReport } from "./evaluation/report";
import { RESEARCH_JOBS } from "./jobs";

const SCRIPTED_LIMIT_MS = 5 * 60_000;
const REMOTE_LIMIT_MS = 60 * 60_000;

export type EvaluationRun = BackgroundRun<EvaluationReport>;

function sourceWords(source: CaseSource): string {
  if (source.kind === "file") return source.name;
  const drawn = `${source.seed}, ${source.cases} of each type`;
  return source.kind === "seed" ? `Seed ${drawn}` : `Decision ${source.id}, seed ${drawn}`;
}

function agentWords(agent: AgentChoice): string {
  if (agent.kind === "scripted") return "scripted agent";
  return agent.kind === "model" ? agent.model : new URL(agent.url).host;
}

export function createEvaluationRuns(clock: Clock) {
  const runs = createBackgroundRuns<EvaluationReport>(clock);
  return {
    ...runs,
    /** Gives the run's id at once. A decision is looked up in the workspace's database. */
    start({ kind, database }: { kind: string; database: DatabaseSource }, actor: Actor, options: EvaluationOptions): string {
      const scripted = options.agent.kind === "scripted";
      // Any other agent makes the server call an address of the user's choosing, or spend its provider keys.
      authorize(actor, scripted ? "read" : "administer");
      // As in its queries, every account of a scenario is open to read.
      const job = { options, database, actor: kind === "fixture" ? { ...actor, accounts: null } : actor };
      const limits = { limitMs: scripted ? SCRIPTED_LIMIT_MS : REMOTE_LIMIT_MS, command: "countersign eval" };
      const label = `${sourceWords(options.source)} · ${agentWords(options.agent)}`;
      return runs.start(actor, label, (controls) => runJob(RESEARCH_JOBS, "evaluate", job, { ...limits, ...controls }));
    },
  };
}

export type EvaluationRuns = ReturnType<typeof createEvaluationRuns>;
