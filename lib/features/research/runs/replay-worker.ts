import { rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { authorizeAllAccounts } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { planReplay } from "../model-replay/plan";
import type { ReplayReport } from "../model-replay/report";
import { runReplay } from "../model-replay/run-replay";
import { type ReplaySettings, replaySettingsSchema } from "../model-replay/settings";
import { openModel } from "../models/open-model";
import { barsSourceSchema } from "./requests";
import { loadBars, type RunWorker } from "./worker";

const replayRequestSchema = z.strictObject({ bars: barsSourceSchema, settings: replaySettingsSchema });

const ENDINGS = {
  end_of_bars: "The bars ended",
  call_cap: "The cap on calls stopped it",
  token_cap: "The cap on tokens stopped it",
};

const hasEnded = (report: ReplayReport | null): report is ReplayReport & { stoppedBy: keyof typeof ENDINGS } =>
  report?.stoppedBy != null && report.stoppedBy in ENDINGS;

/** A replay as a stored run. Its state is the report so far. */
export const replayWorker: RunWorker<ReplaySettings, ReplayReport, ReplayReport> = {
  async prepare(request, environment) {
    authorizeAllAccounts(
      environment.actor,
      "operate",
      "A replay opens new accounts, so only an operator of all accounts can run one.",
    );
    const { bars: source, settings } = parseInput(replayRequestSchema, request);
    const { name: model } = openModel(settings.model, environment.desk.env);
    const bars = await loadBars(source, environment);
    planReplay(bars, settings);
    return { label: `Replay of ${bars.symbol} ${bars.timeframe}`, settings, model, bars };
  },

  async perform({ runId, settings, state, desk, actor, dataDir, signal, bars, saveProgress }) {
    const dir = join(dataDir, "replays", runId);
    const onProgress = (report: ReplayReport): Promise<void> => saveProgress({ ...report.steps, state: report });
    const terms = { runId, dir, store: desk.store, by: actor.name, settings, signal, onProgress };
    const report = hasEnded(state)
      ? state
      : await runReplay({ ...terms, bars: await bars(), model: openModel(settings.model, desk.env) });
    // Stored before the folder goes, so that a crash between the two loses nothing.
    await onProgress(report);
    if (!hasEnded(report)) throw refusal("state_unavailable", report.errors.at(-1)?.message ?? "The provider did not answer.");
    await rm(dir, { recursive: true, force: true });
    const { stoppedBy, steps, calls, tokens, errors } = report;
    const counts = `Calls: ${calls}. Tokens: ${tokens}. Errors: ${errors.length}.`;
    return { result: report, summary: `${ENDINGS[stoppedBy]} after ${steps.done} of ${steps.total} steps. ${counts}` };
  },
};
