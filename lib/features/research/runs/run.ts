import type { RunEnding, RunKind, RunSeries } from "@/lib/core/events/research";
import type { runSummaryOf } from "./read-runs";

export type { RunKind, RunSeries };

/** A run whose process died without a word is `interrupted` once its lease has run out. */
export type RunStatus = "running" | RunEnding;

export type RunSummary = ReturnType<typeof runSummaryOf>;

export interface ResearchRun<Settings = unknown, Result = unknown, State = unknown> extends RunSummary {
  settings: Settings;
  /** Null until it is done. */
  result: Result | null;
  /** What an unfinished run would resume from. */
  state: State | null;
}

export const isResumable = ({ status }: Pick<RunSummary, "status">): boolean => status !== "running" && status !== "done";
