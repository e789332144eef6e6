import type { RunEnding, RunKind, RunSeries } from "@/lib/core/events/research";

export type { RunKind, RunSeries };

/** A run whose process died without a word is `interrupted` once its lease has run out. */
export type RunStatus = "running" | RunEnding;

export interface RunSummary {
  id: string;
  kind: RunKind;
  label: string;
  by: string;
  /** The account whose trades it reads, if any. */
  account: string | null;
  model: string | null;
  series: RunSeries | null;
  status: RunStatus;
  progress: { done: number; total: number };
  /** This run's trials, without the earlier ones on its data. */
  trials: number;
  holdoutOpened: boolean;
  /** One sentence: what it found, or why it stopped. */
  summary: string | null;
  startedAt: string;
  endedAt: string | null;
}

export interface ResearchRun<Settings = unknown, Result = unknown, State = unknown> extends RunSummary {
  settings: Settings;
  /** Null until it is done. */
  result: Result | null;
  /** What an unfinished run would resume from. */
  state: State | null;
}

export const isResumable = ({ status }: Pick<RunSummary, "status">): boolean => status !== "running" && status !== "done";
