import { parseInput } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import { configuredModel } from "../evolution/configured-model";
import { evolve } from "../evolution/evolve";
import { segmentsOf } from "../evolution/segments";
import type { CandidateGenerator, EvolutionResult, EvolutionState } from "../evolution/types";
import { type EvolutionRunSettings, evolutionRequestSchema } from "./requests";
import { loadBars, type RunEnvironment, type RunWorker } from "./worker";

async function generatorOf(
  { model, temperature }: EvolutionRunSettings,
  { desk }: RunEnvironment,
): Promise<CandidateGenerator | undefined> {
  if (!model) return undefined;
  const [{ modelGenerator }, { openModel }] = await Promise.all([
    import("../evolution/model-generator"),
    import("../models/open-model"),
  ]);
  return modelGenerator(openModel(model, desk.env), temperature);
}

function summaryOf({ graduated, trials, totalTrials }: EvolutionResult): string {
  return `${graduated.length || "None"} of ${trials} graduated. Trials counted on this data: ${totalTrials}.`;
}

export const evolutionWorker: RunWorker<EvolutionRunSettings, EvolutionResult, EvolutionState> = {
  async prepare(request, environment) {
    const { bars: source, ...settings } = parseInput(evolutionRequestSchema, request);
    // A missing key is refused before any bars are fetched.
    await generatorOf(settings, environment);
    const bars = await loadBars(source, environment);
    const model = settings.model && `${settings.model.provider}/${settings.model.model}`;
    const label = `Evolution on ${bars.symbol} ${bars.timeframe}`;
    const modelIsConfigured = settings.model && hashOf(settings.model) === hashOf(configuredModel(environment.desk.env) ?? null);
    return { label, settings, model, modelIsConfigured, bars, holdoutFrom: segmentsOf(bars).holdout.from };
  },

  async perform(run) {
    const { settings } = run.settings;
    const search = { bars: await run.bars(), settings, signal: run.signal, generator: await generatorOf(run.settings, run) };
    let state = run.state ?? undefined;
    const onGeneration = (next: EvolutionState): Promise<void> => {
      state = next;
      return run.saveProgress({
        done: next.generations.length,
        total: settings.generations,
        trials: next.triedIds.length,
        state,
      });
    };
    let result = await evolve({ ...search, state, onGeneration, prior: run.prior });
    if (result.holdoutOpened) {
      // Nothing from the holdout is stored before its use is. If another run got there first, this one ends without it.
      const prior = await run.openHoldout();
      if (prior.holdoutUsed) result = await evolve({ ...search, state, prior });
    }
    return { result, summary: summaryOf(result) };
  },
};
