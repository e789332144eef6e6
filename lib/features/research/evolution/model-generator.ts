import { z } from "zod";
import type { BacktestPerformance } from "../backtest/backtest";
import type { Model } from "../models/open-model";
import type { CandidateGenerator, FieldSummary, GenerationRequest, Grave, Trial } from "./types";

const DEFAULT_TEMPERATURE = 0.7;
/** More would not fit in one answer's tokens. */
const CANDIDATES_PER_CALL = 15;
const MAX_ANSWER_CHARACTERS = 100_000;
const MAX_UNREADABLE_ANSWERS = 3;

const PARENTS_SHOWN = 5;
const GRAVES_SHOWN = 20;

const INSTRUCTIONS = `You propose trading rules for a backtester. Answer with one JSON object and nothing else:
{"candidates": [CANDIDATE, ...]}
CANDIDATE is {"name": "short name", "description": "why it might work",
  "entry_condition": {"direction": "long" or "short", "conditions": [{"field": FIELD, "op": OP, "value": VALUE}, ...]},
  "exit_condition": {"stop_loss_atr": N, "take_profit_atr": N, "trailing_stop_atr": N, "max_holding_bars": N}}
OP is gt, gte, lt, lte, eq or neq with one value, between with [least, most], or in with a list. A field with labels takes only eq, neq and in.
Give at least one exit, and leave out those that you do not use. day_of_week counts from Monday, which is 0.
When all conditions hold at a bar's close, a position opens at the next bar's open. Fees and slippage are charged both ways.
Every rule tried raises the bar that all must clear, so prefer few conditions and a reason.`;

const figure = (value: number): number => Number(value.toPrecision(3));

function fieldLine(summary: FieldSummary): string {
  if ("labels" in summary) return `${summary.field}: ${summary.labels.join(", ")}`;
  const { field, quantiles } = summary;
  const at = (share: number): number => figure(quantiles[Math.round(share * (quantiles.length - 1))] ?? Number.NaN);
  return `${field}: 5% ${at(0)}, median ${at(0.5)}, 95% ${at(1)}`;
}

const figuresOf = ({ sharpe, trades }: BacktestPerformance): object => ({ sharpe: figure(sharpe), trades });

/** A rule's name and description are left out: they are a model's own text, and must not come back as an instruction. */
function trialOf({ candidate, inSample }: Trial): object {
  const { direction, conditions } = candidate.entry_condition;
  const { exit_condition, validity_conditions } = candidate;
  return { entry_condition: { direction, conditions }, exit_condition, validity_conditions, in_sample: figuresOf(inSample) };
}

const graveOf = (grave: Grave): object => ({ ...trialOf(grave), failed_because: grave.detail });

const section = (heading: string, rows: object[]): string[] =>
  rows.length === 0 ? [] : [[heading, ...rows.map((row) => JSON.stringify(row))].join("\n")];

/** It names no symbol and no date, so that a model cannot answer from what it remembers of the holdout. */
function promptOf({ timeframe, fields, parents, graveyard }: GenerationRequest, count: number, given: number): string {
  return [
    [`The bars are ${timeframe} long. The fields, as they are in sample:`, ...fields.map(fieldLine)].join("\n"),
    ...section("The best rules so far. Vary them in about 40% of your answer:", parents.slice(0, PARENTS_SHOWN).map(trialOf)),
    ...section("The graveyard. These failed, so repeat none of them:", graveyard.slice(0, GRAVES_SHOWN).map(graveOf)),
    ...(given > 0 ? [`You have given ${given} for this round already. Look at other fields and holding times.`] : []),
    `Give ${count} new ${count === 1 ? "candidate" : "candidates"}.`,
  ].join("\n\n");
}

const answerSchema = z.union([
  z.array(z.looseObject({ entry_condition: z.looseObject({}) })),
  z.object({ candidates: z.array(z.unknown()) }).transform(({ candidates }) => candidates),
]);

/** Models like to put a fence or a sentence around their JSON, or to give the bare list. */
function readCandidates(text: string): unknown[] | null {
  if (text.length > MAX_ANSWER_CHARACTERS) return null;
  for (const [open, close] of [
    ["{", "}"],
    ["[", "]"],
  ] as const) {
    try {
      return answerSchema.parse(JSON.parse(text.slice(text.indexOf(open), text.lastIndexOf(close) + 1)));
    } catch {
      // Try the other form.
    }
  }
  return null;
}

/**
 * Asks a model for candidates. Its answer is only ever parsed. A provider's failure is thrown, so that the run stops
 * where it can be resumed and is not taken for a search that found nothing.
 */
export function modelGenerator(model: Model, temperature = DEFAULT_TEMPERATURE): CandidateGenerator {
  return async (request) => {
    const candidates: unknown[] = [];
    const errors: string[] = [];
    const notes = new Set<string>();
    let tokens = 0;
    // Asked for, not received: a model that gives too few is not called without end.
    for (let asked = 0; asked < request.count && errors.length < MAX_UNREADABLE_ANSWERS; ) {
      const count = Math.min(CANDIDATES_PER_CALL, request.count - asked);
      const prompt = promptOf(request, count, candidates.length);
      const answer = await model.complete({ system: INSTRUCTIONS, prompt, temperature, signal: request.signal });
      tokens += answer.tokens ?? 0;
      if (answer.note) notes.add(answer.note);
      const given = readCandidates(answer.text);
      if (given?.length) {
        candidates.push(...given.slice(0, count));
        asked += count;
      } else errors.push(answer.whyEmpty ?? `${model.name} answered without a JSON list of candidates.`);
    }
    return { candidates, tokens, errors: [...notes, ...errors] };
  };
}
