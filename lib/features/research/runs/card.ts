import { hashOf } from "@/lib/core/hash";
import type { EvidenceLevel } from "@/lib/core/names";
import { iso } from "@/lib/core/time";
import type { EvolutionResult } from "../evolution/types";
import type { Validation } from "../validate/validate";
import type { BacktestResult } from "./backtest-worker";
import type { ResearchRun, RunKind, RunSeries, RunStatus } from "./run";

/** What a reader needs in order to judge one evaluation. Null means that it does not apply, or is not known. */
export interface RunCard {
  run: { id: string; kind: RunKind; label: string; status: RunStatus; by: string; startedAt: string; endedAt: string | null };
  evidence: EvidenceLevel | null;
  finding: string | null;
  data: CardData | null;
  timing: string;
  model: string | null;
  mandate: unknown;
  /** `counted` is the number that the deflation used: this run's trials and the earlier ones on its data. */
  trials: { own: number; counted: number | null; holdoutOpened: boolean };
  limits: string[];
  settings: unknown;
  result: unknown;
  /** The log's `research.ended` event names the same hash. */
  resultHash: string | null;
}

interface CardData extends Pick<RunSeries, "symbol" | "timeframe" | "source" | "bars" | "gaps" | "hash"> {
  from: string;
  to: string;
  holdoutFrom: string | null;
}

const NEXT_BAR = "A signal uses closed bars only, and is entered at the open of the next bar.";
const TIMING: Record<RunKind, string> = {
  validation: "The returns are taken as given. How they were made, and what was known when, is not checked.",
  backtest: NEXT_BAR,
  evolution: NEXT_BAR,
  replay: "Each prompt holds only bars that had closed by then.",
};

const SIMULATED = [
  "Fills are simulated from bars with fixed costs, without a mandate or the gate.",
  "Trials made outside this database are not counted.",
];
const LIMITS: Record<RunKind, string[]> = {
  validation: ["The number of trials is the one that was declared."],
  backtest: SIMULATED,
  evolution: SIMULATED,
  replay: ["Fills are simulated from bars."],
};
const MODEL_LIMIT = "The model may have been trained on this period, and so know what followed.";

function dataOf({ symbol, timeframe, source, bars, gaps, hash, fromMs, toMs, holdoutFromMs }: RunSeries): CardData {
  const holdoutFrom = holdoutFromMs === null ? null : iso(holdoutFromMs);
  return { symbol, timeframe, source, bars, gaps, from: iso(fromMs), to: iso(toMs), holdoutFrom, hash };
}

function evidenceOf({ kind, result }: ResearchRun): EvidenceLevel | null {
  if (kind === "validation") return (result as { evidence?: EvidenceLevel } | null)?.evidence ?? null;
  return kind === "replay" ? "replay" : "simulation";
}

function countedTrials({ kind, result }: ResearchRun): number | null {
  if (kind === "validation") return (result as Validation | null)?.tests.deflation.trials ?? null;
  return kind === "replay" ? null : ((result as EvolutionResult | BacktestResult | null)?.totalTrials ?? null);
}

/** Runs that race for one holdout all log their claim, but only the first has it in its result. */
export function gotHoldout({ kind, result, holdoutOpened }: ResearchRun): boolean {
  if (!holdoutOpened || result === null) return holdoutOpened;
  return kind === "backtest" ? (result as BacktestResult).holdout !== null : (result as EvolutionResult).holdoutOpened;
}

export function cardOf(run: ResearchRun): RunCard {
  const { id, kind, label, status, by, startedAt, endedAt, model, settings, result } = run;
  return {
    run: { id, kind, label, status, by, startedAt, endedAt },
    evidence: evidenceOf(run),
    finding: run.summary,
    data: run.series && dataOf(run.series),
    timing: TIMING[kind],
    model,
    mandate: (settings as { mandate?: unknown } | null)?.mandate ?? null,
    trials: { own: run.trials, counted: countedTrials(run), holdoutOpened: gotHoldout(run) },
    limits: [...LIMITS[kind], ...(model === null ? [] : [MODEL_LIMIT]), "A result on past data is no promise of profit."],
    settings,
    result,
    resultHash: result === null ? null : hashOf(result),
  };
}

/** Plain text, without the settings and the result. */
export function cardText({ run, data, trials, ...card }: RunCard): string {
  const lines: [string, string | null][] = [
    ["Run", `${run.id} (${run.kind}, ${run.status}), begun by ${run.by} at ${run.startedAt}`],
    ["Finding", card.finding],
    ["Evidence", card.evidence ?? "not stated"],
    ["Data", data && `${data.symbol} ${data.timeframe}, ${data.bars} bars with ${data.gaps} gaps, from ${data.source}`],
    ["Period", data && `${data.from} to ${data.to}`],
    ["Holdout", data?.holdoutFrom ? `from ${data.holdoutFrom}, ${trials.holdoutOpened ? "" : "not "}opened by this run` : null],
    ["Timing", card.timing],
    ["Model", card.model ?? "none"],
    ["Mandate", card.mandate === null ? "none given" : JSON.stringify(card.mandate)],
    ["Trials", trials.counted === null ? null : `${trials.counted} counted in the deflation`],
    ["Limits", card.limits.join(" ")],
    ["Data hash", data?.hash ?? null],
    ["Result hash", card.resultHash],
  ];
  const known = lines.flatMap(([name, value]) => (value === null ? [] : `${name.padEnd(12)} ${value.replace(/\s+/g, " ")}`));
  return [run.label, "", ...known].join("\n");
}
