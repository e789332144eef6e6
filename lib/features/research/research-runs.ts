import type { Logger } from "pino";
import type { DatabaseSource } from "@/db/location";
import { type Actor, authorize, COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { runJob } from "@/lib/features/jobs";
import type { Desk } from "@/lib/gate/desk";
import { requireQuota } from "@/lib/gate/quota";
import { RESEARCH_JOBS } from "./jobs";
import type { RunOrder } from "./runs/perform-run";
import { cancelRun, stopRun } from "./runs/record-run";
import type { RunKind } from "./runs/run";

const MAX_RUNS_AT_ONCE = 2;
const LIMIT_MS = 6 * 3_600_000;

interface Place {
  desk: Desk;
  database: DatabaseSource;
}

interface Host {
  config: { dataDir: string; databaseLocation: string; authToken: string | undefined };
  desk: Desk;
  log: Logger;
  publicUrl(): string;
}

interface Job {
  runId?: string;
  controller: AbortController;
  ended?: Promise<void>;
}

export function createResearchRuns({ config, desk, log, publicUrl }: Host) {
  const own: Place = { desk, database: { location: config.databaseLocation, authToken: config.authToken } };
  const jobs = new Set<Job>();
  const jobsOf = (id: string): Job[] => [...jobs].filter(({ runId }) => runId === id);

  async function kill(some: Job[]): Promise<void> {
    for (const { controller } of some) controller.abort();
    await Promise.all(some.map(({ ended }) => ended));
  }

  async function launch(actor: Actor, order: RunOrder, place: Place = own): Promise<string> {
    authorize(actor, "read");
    await requireQuota(place.desk.gate, actor);
    if (jobs.size >= MAX_RUNS_AT_ONCE)
      throw refusal("rate_limited", `${MAX_RUNS_AT_ONCE} research runs are under way. Try again when one has ended.`);
    const job: Job = { controller: new AbortController() };
    jobs.add(job);
    return new Promise((resolve, reject) => {
      const { signal } = job.controller;
      const input = { order, actor, database: place.database, dataDir: config.dataDir, publicUrl: publicUrl() };
      const onProgress = ({ runId }: { runId?: string }): void => {
        job.runId = runId;
        if (runId) resolve(runId);
      };
      async function died(error: unknown): Promise<void> {
        if (!job.runId) return reject(error);
        const summary = signal.aborted
          ? "The server stopped."
          : "The run's process ended, or exceeded the server's limit on time or memory.";
        await stopRun(place.desk.gate, COMMAND_LINE, job.runId, { status: "interrupted", summary });
      }
      job.ended = runJob(RESEARCH_JOBS, "research", input, {
        limitMs: LIMIT_MS,
        command: "countersign research",
        signal,
        onProgress,
      })
        .then(() => undefined, died)
        .catch((error: unknown) => log.error({ err: error }, "The end of a research run could not be stored"))
        .finally(() => jobs.delete(job));
    });
  }

  return {
    /** Gives the id once the request is parsed, its bars are loaded and the run is stored. Bad input is refused. */
    start: (actor: Actor, order: { kind: RunKind; request: unknown }, place?: Place) => launch(actor, order, place),
    resume: (actor: Actor, id: string, place?: Place) => launch(actor, { resume: id }, place),
    async cancel(actor: Actor, id: string, place = own): Promise<void> {
      await cancelRun(place.desk.gate, actor, id);
      await kill(jobsOf(id));
    },
    /** Resolves once this server no longer works on the run. */
    async ended(id: string): Promise<void> {
      await Promise.all(jobsOf(id).map(({ ended }) => ended));
    },
    /** What is under way becomes `interrupted`. */
    close: () => kill([...jobs]),
  };
}

/** Each run works in a process of its own. Read them with `listRuns` and `readRun`. `place` is the user's own database by default. */
export type ResearchRuns = ReturnType<typeof createResearchRuns>;
