import { fork } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type ErrorData, errorFromData, refusal } from "@/lib/core/errors";

export interface JobProgress {
  done: number;
  total: number;
  /** Of a job that stores a research run, once it is stored. */
  runId?: string;
}
export type OnProgress = (progress: JobProgress) => void;

export type JobEnding<Result> = { result: Result } | { error: ErrorData };
type JobMessage<Result> = { progress: JobProgress } | JobEnding<Result>;

const FROM_SOURCE = import.meta.url.endsWith(".ts");

/** The worker's file, and the options with which Node can load it. */
function workerEntry(): [file: string, ...options: string[]] {
  if (!FROM_SOURCE) return [fileURLToPath(new URL("job-worker.js", import.meta.url))];
  if (process.env.COUNTERSIGN_TEST_BUNDLE) return [join(process.env.COUNTERSIGN_TEST_BUNDLE, "job-worker.js")];
  return [fileURLToPath(new URL("../../server/workers/job-worker.ts", import.meta.url)), "--import", "tsx"];
}

/**
 * A feature's long jobs, by name. The job worker lists every such table. A job's input and result must be plain data.
 * Jobs load on demand, so that none waits for another's libraries.
 */
export type Jobs = Record<string, () => Promise<(input: never, onProgress: OnProgress) => Promise<unknown>>>;

type Job<Load extends Jobs[string]> = Awaited<ReturnType<Load>>;
type JobInput<Load extends Jobs[string]> = Parameters<Job<Load>> extends [infer Input, ...unknown[]] ? Input : null;
type JobResult<Load extends Jobs[string]> = Awaited<ReturnType<Job<Load>>>;

interface JobOptions {
  limitMs: number;
  /** The command that does the same work without the console's limits. */
  command: string;
  /** Cancels the job. */
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

/** Settles only once the process is gone, so that nothing still writes to `scratch`. */
function inProcess<Result>(request: object, scratch: string, options: JobOptions): Promise<JobEnding<Result>> {
  const { limitMs, command, signal, onProgress } = options;
  return new Promise((resolve, reject) => {
    let ending: JobEnding<Result> | undefined;
    const env = { ...process.env, TMPDIR: scratch, TEMP: scratch };
    const [entry, ...loader] = workerEntry();
    const execArgv = ["--max-old-space-size=512", ...loader];
    const child = fork(entry, { execArgv, env, timeout: limitMs, killSignal: "SIGKILL", signal });
    child.on("message", (message: JobMessage<Result>) => {
      if ("progress" in message) onProgress?.(message.progress);
      else ending = message;
    });
    child.on("error", (error) => child.pid === undefined && reject(error));
    child.on("close", () => {
      if (signal?.aborted) return reject(refusal("request_conflict", "The run was cancelled."));
      const cause = child.killed ? `passed its limit of ${limitMs / 1000} seconds` : "ended before it finished";
      const message = `The run ${cause}, and nothing was stored. \`${command}\` has no such limit.`;
      resolve(ending ?? { error: { code: "invalid_input", message } });
    });
    if (child.connected) child.send(request);
  });
}

/**
 * Does one job in a process of its own, so that it can neither stall the gate nor take its memory.
 * Its temporary files are removed however it ends. The table gives only the types: the worker finds the job by its name.
 */
export async function runJob<Table extends Jobs, Name extends keyof Table>(
  _jobs: Table,
  name: Name,
  input: JobInput<Table[Name]>,
  options: JobOptions,
): Promise<JobResult<Table[Name]>> {
  const scratch = await mkdtemp(join(tmpdir(), "countersign-job-"));
  try {
    const ending = await inProcess<JobResult<Table[Name]>>({ name, input }, scratch, options);
    if ("result" in ending) return ending.result;
    throw errorFromData(ending.error);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
