import type { BacktestPerformance, EquityPoint } from "../backtest/backtest";
import type { BarField, StrategyCandidate } from "../backtest/candidate";
import type { Costs } from "../backtest/costs";
import type { BarRange, Bars, Timeframe } from "../bars/bar";
import type { Features } from "../bars/features";

type BurialReason =
  "too_few_trades" | "lost_in_sample" | "lost_out_of_sample" | "explained_by_luck" | "failed_holdout" | "holdout_spent";

export interface Trial {
  /** Derived from the rule, not its name. */
  id: string;
  generation: number;
  candidate: StrategyCandidate;
  inSample: BacktestPerformance;
  /** On the validation bars. Null unless the candidate was selected. */
  outOfSample: BacktestPerformance | null;
}

export interface Grave extends Trial {
  reason: BurialReason;
  /** The reason with its numbers, for a person or a prompt. */
  detail: string;
}

/** What a field looks like in sample: its 19 quantiles from 5% to 95%, or the labels that occur. */
export type FieldSummary = { field: BarField; quantiles: number[] } | { field: BarField; labels: string[] };

/** All that a generator is told. Nothing in it comes from the holdout. */
export interface GenerationRequest {
  /** From 1. */
  generation: number;
  count: number;
  /** Differs by generation, and is the same after a resume. */
  seed: number;
  timeframe: Timeframe;
  fields: FieldSummary[];
  /** The candidates worth varying, best first by their in-sample Sharpe ratio before costs. */
  parents: Trial[];
  /** The latest failures, newest first. */
  graveyard: Grave[];
  wasTried(candidate: StrategyCandidate): boolean;
  signal?: AbortSignal;
}

export interface Generated {
  /** Untrusted: each is parsed as a candidate, and those past `count` are dropped. */
  candidates: unknown[];
  tokens?: number;
  errors?: string[];
}

export type CandidateGenerator = (request: GenerationRequest) => Generated | Promise<Generated>;

export interface GenerationSummary {
  generation: number;
  /** Backtested, and so counted as trials. */
  tried: number;
  /** Repeats and malformed candidates, which are not backtested. */
  skipped: number;
  selected: number;
  survived: number;
  buried: number;
  /** Of this generation's best selected candidate. */
  bestInSampleSharpe: number | null;
  bestOutOfSampleSharpe: number | null;
  tokens: number;
  errors: string[];
}

/** Plain JSON. Given back to `evolve` with the same inputs, it leads to the same result. */
export interface EvolutionState {
  generations: GenerationSummary[];
  /** One id per trial of this run. */
  triedIds: string[];
  /** The in-sample annual Sharpe ratio of each, in the same order. */
  triedSharpes: number[];
  parents: Trial[];
  /** The best of those that made money both in and out of sample. */
  survivors: Trial[];
  /** The latest failed candidates, newest first. `generations` counts them all. */
  graveyard: Grave[];
}

export type SegmentName = "inSample" | "outOfSample" | "holdout";
export type Segment = BarRange & { fromMs: number; toMs: number };

export interface Finalist extends Trial {
  /** On all the bars that the search could see: in sample and out of sample together. */
  searched: BacktestPerformance;
  /** The probability that `searched` beats the best of `totalTrials` rules with no edge. */
  deflatedSharpe: number;
  /** The same against the spread of this run's own Sharpe ratios. Reported, and not a test. */
  deflatedBySpread: number;
  /** Null unless the holdout was opened for this candidate. */
  holdout: BacktestPerformance | null;
  holdoutDeflatedSharpe: number | null;
  verdict: "graduated" | BurialReason;
  detail: string;
  /** One curve through the segments that this candidate was tested on. */
  equity: EquityPoint[];
}

export interface EvolutionResult {
  segments: Record<SegmentName, Segment>;
  generations: GenerationSummary[];
  /** Of this run. */
  trials: number;
  /** With every earlier trial on the data: the N of the deflation. */
  totalTrials: number;
  /** True when this run opened the holdout. It stays closed if no finalist earned it. */
  holdoutOpened: boolean;
  finalists: Finalist[];
  graduated: Finalist[];
  graveyard: Grave[];
  totalBuried: number;
  tokens: number;
}

/** What stays fixed through a run. */
export interface EvolutionData {
  bars: Bars;
  features: Features;
  costs: Costs;
  segments: Record<SegmentName, Segment>;
}

/** What other runs have already done with the same bars. */
export interface PriorUse {
  trials: number;
  holdoutUsed: boolean;
}
