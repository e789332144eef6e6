import type { ErrorData } from "@/lib/core/errors";

export interface JobProgress {
  done: number;
  total: number;
  /** Of a job that stores a research run, once it is stored. */
  runId?: string;
}
export type OnProgress = (progress: JobProgress) => void;

export type JobEnding<Result> = { result: Result } | { error: ErrorData };
export type JobMessage<Result> = { progress: JobProgress } | JobEnding<Result>;
