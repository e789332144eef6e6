import { setImmediate as nextTurn } from "node:timers/promises";
import { candidateId } from "../backtest/candidate-id";
import type { Bars } from "../bars/bar";
import { featuresOf } from "../bars/features";
import { summariseFields } from "./fields";
import { MAX_GRAVES_KEPT, runGeneration } from "./generation";
import { seededSearch } from "./seeded-search";
import { segmentsOf } from "./segments";
import type { EvolutionSettings } from "./settings";
import type { CandidateGenerator, EvolutionData, EvolutionResult, EvolutionState, Grave, PriorUse } from "./types";
import { judgeFinalists } from "./verdict";

export interface EvolveInput {
  bars: Bars;
  settings: EvolutionSettings;
  /** Other runs only. A function is asked once the search is over, so it can count runs that overlapped this one. */
  prior: PriorUse | (() => PriorUse | Promise<PriorUse>);
  /** By default the seeded search. */
  generator?: CandidateGenerator;
  /** To resume: the last state that `onGeneration` was given. */
  state?: EvolutionState;
  onGeneration?(state: EvolutionState): unknown;
  /** Stops the run between generations, by throwing the signal's reason. */
  signal?: AbortSignal;
}

const START: EvolutionState = { generations: [], triedIds: [], triedSharpes: [], parents: [], survivors: [], graveyard: [] };
/** More than the most generations, so that no two runs share a generation's seed by being neighbours. */
const SEEDS_PER_RUN = 61;

export async function evolve(input: EvolveInput): Promise<EvolutionResult> {
  const { bars, settings, generator = seededSearch, signal } = input;
  const data: EvolutionData = { bars, segments: segmentsOf(bars), features: featuresOf(bars), costs: settings.costs };
  const fields = summariseFields(data.features, data.segments.inSample);
  let state = input.state ?? START;

  for (let generation = state.generations.length + 1; generation <= settings.generations; generation++) {
    signal?.throwIfAborted();
    const tried = new Set(state.triedIds);
    const generated = await generator({
      generation,
      count: settings.populationSize,
      seed: (settings.seed * SEEDS_PER_RUN + generation) % 2 ** 31,
      timeframe: bars.timeframe,
      fields,
      parents: state.parents,
      graveyard: state.graveyard,
      wasTried: (candidate) => tried.has(candidateId(candidate)),
      signal,
    });
    signal?.throwIfAborted();
    state = runGeneration(data, state, generated, settings.populationSize);
    await input.onGeneration?.(state);
    // A cancellation arrives as an event, and a chain of resolved promises would never let it in.
    await nextTurn();
  }
  signal?.throwIfAborted();
  return conclude(data, state, typeof input.prior === "function" ? await input.prior() : input.prior);
}

function conclude(data: EvolutionData, state: EvolutionState, prior: PriorUse): EvolutionResult {
  const finalists = judgeFinalists(data, state, prior);
  const fallen = finalists.flatMap(({ id, generation, candidate, inSample, outOfSample, verdict, detail }): Grave[] =>
    verdict === "graduated" ? [] : [{ id, generation, candidate, inSample, outOfSample, reason: verdict, detail }],
  );
  return {
    segments: data.segments,
    generations: state.generations,
    trials: state.triedIds.length,
    totalTrials: prior.trials + state.triedIds.length,
    holdoutOpened: finalists.some(({ holdout }) => holdout !== null),
    finalists,
    graduated: finalists.filter(({ verdict }) => verdict === "graduated"),
    graveyard: [...fallen, ...state.graveyard].slice(0, MAX_GRAVES_KEPT),
    totalBuried: state.generations.reduce((sum, { buried }) => sum + buried, fallen.length),
    tokens: state.generations.reduce((sum, { tokens }) => sum + tokens, 0),
  };
}
