export const RUN_KINDS = ["validation", "backtest", "evolution", "replay"] as const;
export type RunKind = (typeof RUN_KINDS)[number];
export type RunEnding = "done" | "failed" | "cancelled" | "interrupted";

/** The bars that a run was given. They are stored under `hash`, so that it resumes on the very same ones. */
export interface RunSeries {
  symbol: string;
  timeframe: string;
  source: string;
  bars: number;
  gaps: number;
  /** When the first bar opened and the last one closed. */
  fromMs: number;
  toMs: number;
  /** Where the bars that are kept from the search begin; null if the run searches nothing. */
  holdoutFromMs: number | null;
  hash: string;
  /** Of the closing prices alone, so that a renamed file is still the same data. */
  pricesHash: string;
}

/** A run's events are numbered from 0. A number is taken once, so a worker that was cancelled or replaced stores nothing more. */
interface Step {
  runId: string;
  step: number;
}

/** `settings` and `result` are content hashes. `trials` is the run's own total so far. */
export interface ResearchEvents {
  "research.started": Step & {
    kind: RunKind;
    label: string;
    by: string;
    /** The account whose trades it reads, if any. */
    about: string | null;
    model: string | null;
    series: RunSeries | null;
    settings: string;
  };
  "research.progressed": Step & { done: number; total: number; trials: number };
  "research.holdout_opened": Step;
  "research.resumed": Step & { by: string };
  "research.ended": Step & { status: RunEnding; summary: string; result: string | null; by?: string };
}
