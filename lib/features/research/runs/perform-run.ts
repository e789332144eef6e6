import type { DatabaseSource } from "@/db/location";
import { type Actor, authorize } from "@/lib/core/actor";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { startOf } from "@/lib/core/wording";
import { openDesk } from "@/lib/features/desk";
import type { OnProgress } from "@/lib/features/jobs";
import { readRun } from "./read-runs";
import { type RunRecorder, recordRun, reopenRun } from "./record-run";
import type { ResearchRun, RunKind, RunSeries } from "./run";
import { priorUseOf, readSeries } from "./series";
import type { RunContext, RunEnvironment, RunWorker } from "./worker";

const RENEW_EVERY_MS = 1000;
const MAX_SUMMARY_CHARACTERS = 500;

/** They load on demand, so that no run waits for another kind's libraries. */
const WORKERS: Partial<Record<RunKind, () => Promise<RunWorker>>> = {
  validation: async () => (await import("./validate-worker")).validationWorker,
  backtest: async () => (await import("./backtest-worker")).backtestWorker,
  evolution: async () => (await import("./evolution-worker")).evolutionWorker,
  replay: async () => (await import("./replay-worker")).replayWorker,
};

function workerOf(kind: RunKind): Promise<RunWorker> {
  const load = Object.hasOwn(WORKERS, kind) ? WORKERS[kind] : undefined;
  if (!load) throw refusal("invalid_input", `kind: expected one of ${Object.keys(WORKERS).join(", ")}.`);
  return load();
}

/** A new run, whose `request` its kind's worker parses, or the id of one to resume. */
export type RunOrder = { kind: RunKind; request: unknown } | { resume: string };
type OnRunProgress = (progress: { runId: string; done: number; total: number }) => void;

async function begin(environment: RunEnvironment, order: RunOrder): Promise<RunRecorder> {
  const { desk, actor } = environment;
  authorize(actor, "read");
  if ("resume" in order) return reopenRun(desk.gate, actor, order.resume);
  const run = await (await workerOf(order.kind)).prepare(order.request, environment);
  // Whoever picks a model makes the server call an address of their choosing, or spend its provider keys.
  if (run.model !== undefined) authorize(actor, run.modelIsConfigured ? "propose" : "administer");
  return recordRun(desk.gate, actor, order.kind, run);
}

function contextOf(
  environment: RunEnvironment,
  run: ResearchRun,
  recorder: RunRecorder,
  signal: AbortSignal,
  onProgress?: OnRunProgress,
): RunContext<unknown, unknown> {
  const { db } = environment.desk;
  const series = (): RunSeries => {
    if (!run.series) throw new Error(`Run ${run.id} has no bars.`);
    return run.series;
  };
  return {
    ...environment,
    signal,
    runId: run.id,
    settings: run.settings,
    state: run.state,
    bars: () => readSeries(db, series()),
    prior: () => priorUseOf(db, series(), run.id),
    async saveProgress(progress) {
      await recorder.saveProgress(progress);
      onProgress?.({ runId: run.id, done: progress.done, total: progress.total });
    },
    async openHoldout() {
      if (!run.holdoutOpened) await recorder.openHoldout();
      return priorUseOf(db, series(), run.id);
    },
  };
}

/**
 * Does a run on this thread, so it is for a command or a job, never the server. The first `onProgress` says that the
 * run is stored. Until then a fault is thrown; after it, it is the status of the run that is returned.
 */
export async function performRun(environment: RunEnvironment, order: RunOrder, onProgress?: OnRunProgress): Promise<ResearchRun> {
  const recorder = await begin(environment, order);
  const read = (): Promise<ResearchRun> =>
    readRun(environment.desk.db, environment.actor, { id: recorder.runId, nowMs: environment.desk.gate.clock.nowMs() });
  const run = await read();
  onProgress?.({ runId: run.id, ...run.progress });

  const lost = new AbortController();
  // A renewal that fails is made up for by the next, or by the next progress.
  const renew = (): unknown =>
    recorder.renew().then(
      (held) => held || lost.abort(),
      () => undefined,
    );
  const timer = setInterval(renew, RENEW_EVERY_MS);
  try {
    const signal = AbortSignal.any(environment.signal ? [lost.signal, environment.signal] : [lost.signal]);
    const { result, summary } = await (await workerOf(run.kind)).perform(
      contextOf(environment, run, recorder, signal, onProgress),
    );
    await recorder.finish(result, summary);
  } catch (error) {
    const stopped = environment.signal?.aborted
      ? recorder.stop("interrupted", "It was interrupted.")
      : recorder.stop("failed", startOf(messageOf(error), MAX_SUMMARY_CHARACTERS));
    await stopped.catch((cause: unknown) => {
      if (!isRefusal(cause, "request_conflict")) throw cause;
    });
  } finally {
    clearInterval(timer);
  }
  return read();
}

interface ResearchJob {
  order: RunOrder;
  actor: Actor;
  database: DatabaseSource;
  dataDir: string;
  publicUrl: string;
}

export async function research(
  { order, actor, database, dataDir, publicUrl }: ResearchJob,
  onProgress: OnProgress,
): Promise<null> {
  const desk = await openDesk({ ...database, clock: { nowMs: Date.now }, publicUrl: () => publicUrl });
  try {
    await performRun({ desk, actor, dataDir }, order, onProgress);
    return null;
  } finally {
    await desk.close();
  }
}
