import { setImmediate as nextTurn } from "node:timers/promises";
import { type Backtest, backtest, equityCurve } from "../backtest/backtest";
import { candidateId } from "../backtest/describe";
import type { Bars } from "../bars/bar";
import { featuresOf } from "../bars/features";
import { CONFIDENCE, deflatedSharpe, luckVariance, momentsOf, shownConfidence } from "../statistics/sharpe";
import { summariseFields } from "./fields";
import { MAX_GRAVES_KEPT, MIN_BACKTEST_TRADES, runGeneration } from "./generation";
import { seededSearch } from "./seeded-search";
import { segmentsOf } from "./segments";
import type { EvolutionSettings } from "./settings";
import type {
  CandidateGenerator,
  EvolutionData,
  EvolutionResult,
  EvolutionState,
  Finalist,
  Grave,
  PriorUse,
  Trial,
} from "./types";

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

const FINALISTS = 3;

interface Contender {
  trial: Trial;
  searched: Backtest;
  deflated: number;
  deflatedBySpread: number;
}

/** Deflates the best survivors by every trial, then shows the holdout to those that are left: its only use. */
function judgeFinalists(data: EvolutionData, state: EvolutionState, prior: PriorUse): Finalist[] {
  const trials = prior.trials + state.triedIds.length;
  const spread = momentsOf(state.triedSharpes).deviation ** 2;
  const contenders = state.survivors.slice(0, FINALISTS).map((trial): Contender => {
    const searched = backtest(data.bars, data.features, trial.candidate, data.costs, { from: 0, to: data.segments.holdout.from });
    const moments = momentsOf(searched.returns);
    const variance = Math.max(luckVariance(moments.observations), spread / searched.performance.periodsPerYear);
    return {
      trial,
      searched,
      deflated: deflatedSharpe(moments, { trials }),
      deflatedBySpread: deflatedSharpe(moments, { trials, variance }),
    };
  });
  const admitted = contenders.filter(({ deflated }) => deflated >= CONFIDENCE);

  return contenders.map((contender): Finalist => {
    const { trial, searched, deflated, deflatedBySpread } = contender;
    const facts = { ...trial, searched: searched.performance, deflatedSharpe: deflated, deflatedBySpread };
    const unopened = { ...facts, holdout: null, holdoutDeflatedSharpe: null, equity: equityCurve(data.bars, searched.returns) };
    const standing = `Deflated Sharpe ratio ${shownConfidence(deflated)} after ${trials} ${trials === 1 ? "trial" : "trials"}`;
    if (!admitted.includes(contender)) {
      return { ...unopened, verdict: "explained_by_luck", detail: `${standing}; ${CONFIDENCE} is needed.` };
    }
    if (prior.holdoutUsed) {
      return {
        ...unopened,
        verdict: "holdout_spent",
        detail: `${standing}, but the holdout of these bars has been used. Test it on newer bars.`,
      };
    }
    return { ...facts, ...openHoldout(data, contender, admitted.length) };
  });
}

type HoldoutOutcome = Pick<Finalist, "holdout" | "holdoutDeflatedSharpe" | "equity" | "verdict" | "detail">;

function openHoldout(data: EvolutionData, { trial, searched }: Contender, rivals: number): HoldoutOutcome {
  const { performance, returns } = backtest(data.bars, data.features, trial.candidate, data.costs, data.segments.holdout);
  const deflated = deflatedSharpe(momentsOf(returns), { trials: rivals });
  const whole = new Float64Array(data.bars.close.length);
  whole.set(searched.returns);
  whole.set(returns, data.segments.holdout.from);
  const passed = deflated >= CONFIDENCE && performance.trades >= MIN_BACKTEST_TRADES;
  const figures = `On the holdout: Sharpe ratio ${performance.sharpe.toFixed(2)}, deflated ${shownConfidence(deflated)}, trades ${performance.trades}`;
  return {
    holdout: performance,
    holdoutDeflatedSharpe: deflated,
    equity: equityCurve(data.bars, whole),
    verdict: passed ? "graduated" : "failed_holdout",
    detail: passed ? `${figures}.` : `${figures}. It needs a deflated ratio of ${CONFIDENCE} and ${MIN_BACKTEST_TRADES} trades.`,
  };
}
