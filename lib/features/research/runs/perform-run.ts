import { authorize } from "@/lib/core/actor";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import type { Journal } from "./journal";
import { priorOf } from "./ledger";
import { readRun } from "./read-runs";
import { recordRun, reopenRun } from "./record-run";
import type { Run, RunKind, RunSeries } from "./run";
import { readSeries } from "./series";
import type { Lab, RunContext, RunWorker } from "./worker";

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
export type OnRunProgress = (progress: { runId: string; done: number; total: number }) => void;

async function begin(lab: Lab, order: RunOrder): Promise<Journal> {
  const { desk, actor } = lab;
  authorize(actor, "read");
  if ("resume" in order) return reopenRun(desk.gate, actor, order.resume);
  const run = await (await workerOf(order.kind)).prepare(order.request, lab);
  // Whoever picks a model makes the server call an address of their choosing, or spend its provider keys.
  if (run.model !== undefined) authorize(actor, run.modelIsConfigured ? "propose" : "administer");
  return recordRun(desk.gate, actor, order.kind, run);
}

function contextOf(
  lab: Lab,
  run: Run,
  journal: Journal,
  signal: AbortSignal,
  onProgress?: OnRunProgress,
): RunContext<unknown, unknown> {
  const { db } = lab.desk;
  const series = (): RunSeries => {
    if (!run.series) throw new Error(`Run ${run.id} has no bars.`);
    return run.series;
  };
  return {
    ...lab,
    signal,
    runId: run.id,
    settings: run.settings,
    state: run.state,
    bars: () => readSeries(db, series()),
    prior: () => priorOf(db, series(), run.id),
    async saveProgress(progress) {
      await journal.saveProgress(progress);
      onProgress?.({ runId: run.id, done: progress.done, total: progress.total });
    },
    async openHoldout() {
      if (!run.holdoutOpened) await journal.openHoldout();
      return priorOf(db, series(), run.id);
    },
  };
}

/**
 * Does a run on this thread, so it is for a command or a job, never the server. The first `onProgress` says that the
 * run is stored. Until then a fault is thrown; after it, it is the status of the run that is returned.
 */
export async function performRun(lab: Lab, order: RunOrder, onProgress?: OnRunProgress): Promise<Run> {
  const journal = await begin(lab, order);
  const read = (): Promise<Run> => readRun(lab.desk.db, lab.actor, { id: journal.runId, nowMs: lab.desk.gate.clock.nowMs() });
  const run = await read();
  onProgress?.({ runId: run.id, ...run.progress });

  const lost = new AbortController();
  // A renewal that fails is made up for by the next, or by the next progress.
  const renew = (): unknown =>
    journal.renew().then(
      (held) => held || lost.abort(),
      () => undefined,
    );
  const timer = setInterval(renew, RENEW_EVERY_MS);
  try {
    const signal = AbortSignal.any(lab.signal ? [lost.signal, lab.signal] : [lost.signal]);
    const { result, summary } = await (await workerOf(run.kind)).perform(contextOf(lab, run, journal, signal, onProgress));
    await journal.finish(result, summary);
  } catch (error) {
    const stopped = lab.signal?.aborted
      ? journal.stop("interrupted", "It was interrupted.")
      : journal.stop("failed", messageOf(error).slice(0, MAX_SUMMARY_CHARACTERS));
    await stopped.catch((cause: unknown) => {
      if (!isRefusal(cause, "request_conflict")) throw cause;
    });
  } finally {
    clearInterval(timer);
  }
  return read();
}
