import { randomUUID } from "node:crypto";
import { insertContents } from "@/db/contents";
import { type Actor, authorize } from "@/lib/core/actor";
import { isRefusal, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { iso } from "@/lib/core/time";
import type { Bars } from "../bars/bar";
import { type RunRow, readRunRow, runSummaryOf } from "./read-runs";
import { plainContent, RunRecorder, type RunStore } from "./recorder";
import { isResumable, type RunKind } from "./run";
import { describeSeries } from "./series";

const MAX_CANCEL_ATTEMPTS = 20;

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
  const recorder = new RunRecorder(runs, randomUUID(), 0);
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
  const contents = insertContents(runs.store.db, data ? [settings, data.content] : [settings]);
  await runs.store.append([started], [...contents, recorder.lease()]);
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
