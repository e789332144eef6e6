import type { ErrorCode } from "@/lib/core/errors";

export interface JobProgress {
  done: number;
  total: number;
  /** Of a job that stores a research run, once it is stored. */
  runId?: string;
}
export type OnProgress = (progress: JobProgress) => void;

/** An error loses its code on the way between processes, so it travels as data. */
export type JobEnding<Result> = { result: Result } | { error: { code?: ErrorCode; message: string } };
export type JobMessage<Result> = { progress: JobProgress } | JobEnding<Result>;
