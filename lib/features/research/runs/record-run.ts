import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { insertContents } from "@/db/contents";
import { build, isConflict, type Statement } from "@/db/database";
import { researchRuns, researchWork } from "@/db/schema";
import type { Store } from "@/db/store";
import { type Actor, authorize } from "@/lib/core/actor";
import { isRefusal, refusal } from "@/lib/core/errors";
import { type NewEvent, newEvent } from "@/lib/core/events/events";
import type { RunEnding } from "@/lib/core/events/research";
import { type Content, contentOf } from "@/lib/core/hash";
import { type Clock, iso } from "@/lib/core/time";
import type { Bars } from "../bars/bar";
import { type RunRow, readRunRow, runSummaryOf } from "./read-runs";
import { isResumable, type RunKind } from "./run";
import { describeSeries } from "./series";

const MAX_CANCEL_ATTEMPTS = 20;

export const RUN_LEASE_MS = 30_000;

/** A `Gate` can be passed as a RunStore. */
interface RunStore {
  store: Store;
  clock: Clock;
}

export interface SavedProgress {
  done: number;
  total: number;
  /** The trials that this run has made so far. */
  trials?: number;
  /** Plain JSON, given back on a resume. */
  state?: unknown;
}

/** A statistic that is not finite is stored as null. */
const plainContent = (value: unknown): Content => contentOf(JSON.parse(JSON.stringify(value ?? null)));

/** Writes one run's events, one call at a time. Once someone else has written one, each refuses with `request_conflict`. */
export class RunRecorder {
  constructor(
    private readonly runs: RunStore,
    readonly runId: string,
    /** The last step that this writer knows of. */
    private step: number,
    /** A run that has started is stored to its end, even past this quota. */
    private readonly quotaId?: string,
  ) {}

  lease(): Statement {
    const lease = { leaseUntilMs: this.runs.clock.nowMs() + RUN_LEASE_MS };
    return build
      .insert(researchWork)
      .values({ runId: this.runId, ...lease })
      .onConflictDoUpdate({ target: researchWork.runId, set: lease });
  }

  /** False once the run has been cancelled, or resumed elsewhere. */
  async renew(): Promise<boolean> {
    const { db } = this.runs.store;
    const [row] = await db.orm.select({ status: researchRuns.status }).from(researchRuns).where(eq(researchRuns.id, this.runId));
    if (row?.status !== "running") return false;
    await db.commit([this.updateWork({ leaseUntilMs: this.runs.clock.nowMs() + RUN_LEASE_MS })]);
    return true;
  }

  saveProgress({ done, total, trials = 0, state }: SavedProgress): Promise<void> {
    const keep = this.updateWork({ state: JSON.stringify(state ?? null) });
    return this.write(newEvent("research.progressed", this.now(), { ...this.next(), done, total, trials }), [this.lease(), keep]);
  }

  openHoldout(): Promise<void> {
    return this.write(newEvent("research.holdout_opened", this.now(), this.next()), []);
  }

  resume(by: string): Promise<void> {
    return this.write(newEvent("research.resumed", this.now(), { ...this.next(), by }), [this.lease()]);
  }

  finish(result: unknown, summary: string): Promise<void> {
    const content = plainContent(result);
    return this.write(newEvent("research.ended", this.now(), { ...this.next(), status: "done", summary, result: content.hash }), [
      ...insertContents(this.runs.store.db, [content], { quotaId: this.quotaId, now: this.now() }),
      build.delete(researchWork).where(eq(researchWork.runId, this.runId)),
    ]);
  }

  stop(status: Exclude<RunEnding, "done">, summary: string, by?: string): Promise<void> {
    return this.write(newEvent("research.ended", this.now(), { ...this.next(), status, summary, result: null, by }), []);
  }

  private updateWork(change: Partial<typeof researchWork.$inferInsert>): Statement {
    return build.update(researchWork).set(change).where(eq(researchWork.runId, this.runId));
  }

  private now(): string {
    return iso(this.runs.clock.nowMs());
  }

  private next(): { runId: string; step: number } {
    return { runId: this.runId, step: this.step + 1 };
  }

  private async write(event: NewEvent, also: readonly Statement[]): Promise<void> {
    try {
      await this.runs.store.append([event], also, this.quotaId);
      this.step += 1;
    } catch (error) {
      if (!isConflict(error)) throw error;
      throw refusal("request_conflict", `Run ${this.runId} was cancelled or resumed meanwhile.`, error);
    }
  }
}

export interface NewRun<Settings = unknown> {
  label: string;
  /** Plain JSON, with no secret in it. */
  settings: Settings;
  account?: string;
  model?: string;
  /** The model is the one that the server's owner set in the environment. */
  modelIsConfigured?: boolean;
  bars?: Bars;
  /** The index of the first bar that is kept from the search. */
  holdoutFrom?: number;
}

/** Stores a run as `running`, with its bars. The recorder takes its progress and its end. */
export async function recordRun(runs: RunStore, actor: Actor, kind: RunKind, run: NewRun): Promise<RunRecorder> {
  authorize(actor, "read", run.account);
  const quotaId = actor.quota?.id;
  const recorder = new RunRecorder(runs, randomUUID(), 0, quotaId);
  const settings = plainContent(run.settings);
  const data = run.bars && describeSeries(run.bars, run.holdoutFrom);
  const started = newEvent("research.started", iso(runs.clock.nowMs()), {
    runId: recorder.runId,
    step: 0,
    kind,
    label: run.label,
    by: actor.name,
    about: run.account ?? null,
    model: run.model ?? null,
    series: data?.series ?? null,
    settings: settings.hash,
  });
  const contents = insertContents(runs.store.db, data ? [settings, data.content] : [settings], {
    quotaId,
    now: started.body.time,
  });
  await runs.store.append([started], [...contents, recorder.lease()], quotaId);
  return recorder;
}

async function ownRun({ store }: RunStore, actor: Actor, id: string): Promise<RunRow> {
  const row = await readRunRow(store.db, actor, id);
  if (row.author !== actor.name) authorize(actor, "operate");
  return row;
}

export async function reopenRun(runs: RunStore, actor: Actor, id: string): Promise<RunRecorder> {
  const row = await ownRun(runs, actor, id);
  // The model is called with the server's key, at its owner's cost.
  if (row.model !== null) authorize(actor, row.author === actor.name ? "propose" : "administer");
  const run = runSummaryOf(row, runs.clock.nowMs());
  if (!isResumable(run)) throw refusal("request_conflict", `Run ${id} is ${run.status}, so there is nothing to resume.`);
  const recorder = new RunRecorder(runs, id, row.step);
  await recorder.resume(actor.name);
  return recorder;
}

/** Works from any process. A run that has ended stays as it is. */
export async function stopRun(
  runs: RunStore,
  actor: Actor,
  id: string,
  { status, summary }: { status: "cancelled" | "interrupted" | "failed"; summary: string },
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const row = await ownRun(runs, actor, id);
    if (row.status !== "running") return;
    try {
      return await new RunRecorder(runs, id, row.step).stop(status, summary, actor.name);
    } catch (error) {
      if (!isRefusal(error, "request_conflict") || attempt === MAX_CANCEL_ATTEMPTS) throw error;
    }
  }
}

export const cancelRun = (runs: RunStore, actor: Actor, id: string): Promise<void> =>
  stopRun(runs, actor, id, { status: "cancelled", summary: `Cancelled by ${actor.name}.` });
