import { type BacktestPerformance, backtest } from "../backtest/backtest";
import { conditionsOf, parseCandidates, type StrategyCandidate } from "../backtest/candidate";
import type { Costs } from "../backtest/costs";
import { candidateId } from "../backtest/describe";
import type { EvolutionData, EvolutionState, Generated, Grave, Trial } from "./types";

export const MIN_BACKTEST_TRADES = 30;
export const MAX_GRAVES_KEPT = 200;
const SELECTED = 10;
const MAX_SURVIVORS = 10;
const MAX_PARENTS = 10;
const MAX_PARENTS_ALIKE = 3;
/** What a condition or an exit must add to the Sharpe ratio of a parent to be worth keeping. */
const PART_PENALTY = 0.1;
const MAX_ERRORS = 10;
const MAX_ERROR_LENGTH = 300;

/** Backtests the generated candidates, selects some, tests those out of sample, and records the failures. It never reads the holdout. */
export function runGeneration(
  data: EvolutionData,
  state: EvolutionState,
  generated: Generated,
  populationSize: number,
): EvolutionState {
  const { bars, features, costs, segments } = data;
  const generation = state.generations.length + 1;
  const offered = generated.candidates.slice(0, populationSize);
  const { candidates, problems } = parseCandidates(offered);
  const trials = [...untried(candidates, new Set(state.triedIds))].map(([id, candidate]): Trial => {
    const inSample = backtest(bars, features, candidate, costs, segments.inSample).performance;
    return { id, generation, candidate, inSample, outOfSample: null };
  });

  const selected = best(
    trials.filter((trial) => !burialOf(trial)),
    (trial) => trial.inSample.sharpe,
  ).slice(0, SELECTED);
  for (const trial of selected)
    trial.outOfSample = backtest(bars, features, trial.candidate, costs, segments.outOfSample).performance;
  const survived = selected.filter((trial) => !burialOf(trial));
  const graves = best(trials, (trial) => trial.inSample.sharpe).flatMap((trial) => burialOf(trial) ?? []);

  const summary = {
    generation,
    tried: trials.length,
    skipped: offered.length - trials.length,
    selected: selected.length,
    survived: survived.length,
    buried: graves.length,
    bestInSampleSharpe: selected[0]?.inSample.sharpe ?? null,
    bestOutOfSampleSharpe: selected[0]?.outOfSample?.sharpe ?? null,
    tokens: generated.tokens ?? 0,
    errors: [...(generated.errors ?? []), ...problems].slice(0, MAX_ERRORS).map((error) => error.slice(0, MAX_ERROR_LENGTH)),
  };
  return {
    generations: [...state.generations, summary],
    triedIds: [...state.triedIds, ...trials.map((trial) => trial.id)],
    triedSharpes: [...state.triedSharpes, ...trials.map((trial) => Math.round(trial.inSample.sharpe * 1e3) / 1e3)],
    parents: chooseParents([...state.parents, ...trials], costs),
    survivors: best([...state.survivors, ...survived], pooledSharpe).slice(0, MAX_SURVIVORS),
    graveyard: [...graves, ...state.graveyard].slice(0, MAX_GRAVES_KEPT),
  };
}

/** By id, the first of each rule that has not been tried. */
function untried(candidates: StrategyCandidate[], tried: Set<string>): Map<string, StrategyCandidate> {
  const fresh = new Map<string, StrategyCandidate>();
  for (const candidate of candidates) {
    const id = candidateId(candidate);
    if (!tried.has(id) && !fresh.has(id)) fresh.set(id, candidate);
  }
  return fresh;
}

function burialOf(trial: Trial): Grave | null {
  const { inSample, outOfSample } = trial;
  if (inSample.trades < MIN_BACKTEST_TRADES) {
    return {
      ...trial,
      reason: "too_few_trades",
      detail: `It needs ${MIN_BACKTEST_TRADES} trades in sample, and made ${inSample.trades}.`,
    };
  }
  const sharpe = `Sharpe ratio ${inSample.sharpe.toFixed(2)} in sample`;
  if (inSample.sharpe <= 0) return { ...trial, reason: "lost_in_sample", detail: `${sharpe}, after costs.` };
  if (!outOfSample || outOfSample.sharpe > 0) return null;
  return { ...trial, reason: "lost_out_of_sample", detail: `${sharpe}, but ${outOfSample.sharpe.toFixed(2)} out of sample.` };
}

function best(trials: Trial[], score: (trial: Trial) => number): Trial[] {
  return [...trials].sort((a, b) => score(b) - score(a));
}

function pooledSharpe({ inSample, outOfSample }: Trial): number {
  if (!outOfSample) return inSample.sharpe;
  return (
    (inSample.sharpe * inSample.periods + outOfSample.sharpe * outOfSample.periods) / (inSample.periods + outOfSample.periods)
  );
}

/**
 * Ranked before costs: after them, the best of a poor population is whatever trades least, which leads nowhere.
 * Only a few may use the same fields, so that one lucky family cannot crowd out the rest.
 */
function chooseParents(trials: Trial[], costs: Costs): Trial[] {
  const alike = new Map<string, number>();
  const ranked = best(
    trials.filter((trial) => trial.inSample.trades >= MIN_BACKTEST_TRADES),
    (trial) => sharpeBeforeCosts(trial.inSample, costs) - PART_PENALTY * partsOf(trial.candidate),
  );
  const varied = ranked.filter(({ candidate: { entry_condition: entry } }) => {
    const family = [entry.direction, ...entry.conditions.map(({ field }) => field).sort()].join();
    const count = (alike.get(family) ?? 0) + 1;
    alike.set(family, count);
    return count <= MAX_PARENTS_ALIKE;
  });
  return varied.slice(0, MAX_PARENTS);
}

function partsOf(candidate: StrategyCandidate): number {
  return conditionsOf(candidate).length + Object.values(candidate.exit_condition).filter(Boolean).length;
}

function sharpeBeforeCosts(
  { sharpe, trades, periods, periodsPerYear, volatilityPct }: BacktestPerformance,
  costs: Costs,
): number {
  const yearlyCostPct = (((trades * periodsPerYear) / periods) * 2 * (costs.feeBps + costs.slippageBps)) / 100;
  return volatilityPct > 0 ? sharpe + yearlyCostPct / volatilityPct : 0;
}
