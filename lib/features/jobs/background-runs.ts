import { randomUUID } from "node:crypto";
import { type Actor, can } from "@/lib/core/actor";
import { messageOf, refusal } from "@/lib/core/errors";
import { type Clock, iso } from "@/lib/core/time";
import type { JobProgress, OnProgress } from "./run-job";

const RUNS_KEPT = 20;

type RunState<Result> =
  | { status: "running"; progress: JobProgress | null }
  | { status: "done"; result: Result }
  | { status: "failed"; message: string }
  | { status: "cancelled" };

export interface BackgroundRun<Result> {
  id: string;
  label: string;
  by: string;
  startedAt: string;
  state: RunState<Result>;
}

type Work<Result> = (controls: { signal: AbortSignal; onProgress: OnProgress }) => Promise<Result>;

/** Work that outlives the request which began it, one run at a time. A run is seen by its author and by administrators. */
export function createBackgroundRuns<Result>(clock: Clock) {
  let runs: BackgroundRun<Result>[] = [];
  let current: { id: string; controller: AbortController; ended: Promise<void> } | null = null;

  /** The newest runs since the server started, newest first. */
  const list = (actor: Actor): BackgroundRun<Result>[] =>
    runs.filter(({ by }) => by === actor.name || (can(actor, "administer") && actor.accounts === null));
  const find = (actor: Actor, id: string): BackgroundRun<Result> | null => list(actor).find((run) => run.id === id) ?? null;

  async function follow(run: BackgroundRun<Result>, work: Work<Result>, signal: AbortSignal): Promise<void> {
    const onProgress: OnProgress = (progress) => {
      run.state = { status: "running", progress };
    };
    try {
      run.state = { status: "done", result: await work({ signal, onProgress }) };
    } catch (error) {
      run.state = signal.aborted ? { status: "cancelled" } : { status: "failed", message: messageOf(error) };
    }
  }

  async function stop(): Promise<void> {
    current?.controller.abort();
    await current?.ended;
  }

  return {
    /** Gives the run's id at once. */
    start(actor: Actor, label: string, work: Work<Result>): string {
      if (current) throw refusal("rate_limited", "Another run is under way. Try again when it has ended.");
      const id = randomUUID();
      const state: RunState<Result> = { status: "running", progress: null };
      const run = { id, label, by: actor.name, startedAt: iso(clock.nowMs()), state };
      runs = [run, ...runs].slice(0, RUNS_KEPT);
      const controller = new AbortController();
      const ended = follow(run, work, controller.signal).finally(() => {
        current = null;
      });
      current = { id, controller, ended };
      return id;
    },
    list,
    find,
    /** Waits until the work has stopped. A run that has already ended stays as it is. */
    async cancel(actor: Actor, id: string): Promise<void> {
      if (!find(actor, id)) throw refusal("not_found", "There is no such run.");
      if (current?.id === id) await stop();
    },
    close: stop,
  };
}
