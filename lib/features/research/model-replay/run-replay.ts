import { mkdir } from "node:fs/promises";
import type { Store } from "@/db/store";
import { refusal } from "@/lib/core/errors";
import { iso } from "@/lib/core/time";
import { propose } from "@/lib/gate/decide/propose";
import type { Bars } from "../bars/bar";
import { featuresOf } from "../bars/features";
import type { Model } from "../models/open-model";
import { type Arm, openArm } from "./arm";
import { askModel, capReached, type ReplayContext } from "./ask";
import { type ReplayJournal, readJournal, writeJournal } from "./journal";
import { closeTimeMs } from "./market";
import { planReplay, type ReplayPlan } from "./plan";
import { prepareTurn, type ReplayTurn } from "./prompt";
import type { ArmReport, ReplayReport } from "./report";
import type { ReplaySettings } from "./settings";

export interface ModelReplayRequest {
  /** Names the accounts. */
  runId: string;
  /** Holds the arms' venues and the journal. A run whose journal is there goes on from it. */
  dir: string;
  store: Store;
  by: string;
  bars: Bars;
  settings: ReplaySettings;
  model: Model;
  signal?: AbortSignal;
  onProgress?: (report: ReplayReport) => void | Promise<void>;
}

type Arms = (readonly [ArmReport, Arm])[];

async function firstJournal(
  { runId, store, dir, settings, model }: ModelReplayRequest,
  plan: ReplayPlan,
): Promise<ReplayJournal> {
  const arms = plan.arms.map((name) => ({ name, account: `replay-${runId}-${name}`, decisions: 0, verdicts: {}, equity: [] }));
  for (const { account } of arms) {
    if (await store.load(account))
      throw refusal(
        "not_found",
        `The account ${account} exists, but its journal is not in ${dir}. Resume the run with the data directory in which it began.`,
      );
  }
  const counts = { steps: { done: 0, total: plan.steps }, calls: 0, tokens: 0, errors: [] };
  const about = { model: model.name, masked: settings.mask, notes: plan.notes };
  return { report: { evidence: "replay", ...about, stoppedBy: null, ...counts, arms }, answers: {} };
}

/** Asks every arm at one bar's close, and proposes the answers at the next bar's open. Gives a reason to stop, if any. */
async function playStep(context: ReplayContext, arms: Arms): Promise<ReplayReport["stoppedBy"]> {
  const { journal, bars, settings } = context;
  const { window, every } = settings;
  const index = window - 1 + journal.report.steps.done * every;

  const turns: ReplayTurn[] = [];
  for (const [{ name }, arm] of arms) {
    if (journal.answers[name]) continue;
    const equity = await arm.playThrough(Math.max(window - 1, index - every + 1), index);
    turns.push({ name, equity, ...(await prepareTurn(context, arm, name, index)) });
  }
  // For all arms at once, so that no cap leaves one of them a question ahead.
  const cap = capReached(context, turns);
  if (cap) return cap;
  for (const turn of turns) if (!(await askModel(context, turn))) return "provider_error";

  for (const [armReport, arm] of arms) {
    const { equity = "0", proposal } = journal.answers[armReport.name] ?? {};
    armReport.equity.push({ at: iso(closeTimeMs(bars, index)), value: equity });
    if (!proposal) continue;
    await arm.market.openBar(index + 1);
    const { verdict } = await propose(arm.gate, arm.agent, proposal);
    await arm.gate.idle();
    armReport.decisions += 1;
    armReport.verdicts[verdict] = (armReport.verdicts[verdict] ?? 0) + 1;
  }
  journal.answers = {};
  journal.report.steps.done += 1;
  await context.save();
  return null;
}

async function playLastBars({ bars, settings }: ReplayContext, arms: Arms): Promise<"end_of_bars"> {
  const last = bars.close.length - 1;
  for (const [armReport, arm] of arms) {
    const value = await arm.playThrough(Math.max(settings.window, last - settings.every + 1), last);
    armReport.equity.push({ at: iso(closeTimeMs(bars, last)), value });
  }
  return "end_of_bars";
}

/** Shows bars to a model and puts its proposals to the gate, until the bars end, a cap is reached or the provider fails. */
export async function runReplay(request: ModelReplayRequest): Promise<ReplayReport> {
  const { dir, settings, signal } = request;
  const plan = planReplay(request.bars, settings);
  const journal = (await readJournal(dir)) ?? (await firstJournal(request, plan));
  const { report } = journal;
  if (report.stoppedBy === "end_of_bars") return report;
  report.stoppedBy = null;
  const save = (): Promise<void> => writeJournal(dir, journal);
  const context: ReplayContext = { ...request, bars: plan.bars, features: featuresOf(plan.bars), journal, save };
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await save();

  const arms: Arms = [];
  try {
    for (const armReport of report.arms) arms.push([armReport, await openArm(armReport, { ...request, ...plan })]);
    while (report.stoppedBy === null) {
      signal?.throwIfAborted();
      report.stoppedBy = await (report.steps.done < report.steps.total ? playStep : playLastBars)(context, arms);
      if (report.stoppedBy === null) await request.onProgress?.(report);
    }
    await save();
    return report;
  } finally {
    for (const [, arm] of arms) await arm.close();
  }
}
