import type { Runtime } from "@/lib/doors/runtime/runtime";
import type { Sessions } from "@/lib/features/access/sessions";
import type { AuditJobs } from "@/lib/features/audit/audit-runs";
import type { FixtureRunner } from "@/lib/features/fixtures/fixture-runner";
import type { HistoryJobs } from "@/lib/features/history/history-runs";
import type { EvaluationRuns } from "@/lib/features/research/evaluation-runs";
import type { ResearchRuns } from "@/lib/features/research/research-runs";
import type { Workspaces } from "./workspaces";

/** The runtime, with what only the browser console needs. */
export interface ConsoleRuntime extends Runtime {
  /** Where Countersign is installed, which Next's bundle cannot tell from its own files. */
  packageRoot: string;
  sessions: Sessions;
  workspaces: Workspaces;
  fixtures: FixtureRunner;
  evaluations: EvaluationRuns;
  histories: HistoryJobs;
  audits: AuditJobs;
  research: ResearchRuns;
}

/** Set by the server on every request that it hands to Next: the path and query that were asked for. */
export const PATH_HEADER = "x-countersign-path";
/** Names the disposable workspace that a browser is looking at. */
export const WORKSPACE_COOKIE = "countersign.workspace";

// Next's bundle loads its own copy of this module, so the runtime is kept where both copies find it.
const shared = globalThis as { countersignRuntime?: ConsoleRuntime };

export function shareRuntime(runtime: ConsoleRuntime): void {
  shared.countersignRuntime = runtime;
}

export function sharedRuntime(): ConsoleRuntime {
  if (!shared.countersignRuntime) throw new Error("The console runs only inside `countersign serve` or `npm run dev`.");
  return shared.countersignRuntime;
}
