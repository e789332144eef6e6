import { z } from "zod";
import type { MeteredModel } from "../models/open-model";
import { INSTRUCTIONS, promptOf } from "./model-prompt";
import type { CandidateGenerator } from "./types";

export const DEFAULT_TEMPERATURE = 0.7;
/** More would not fit in one answer's tokens. */
export const CANDIDATES_PER_CALL = 15;
const MAX_ANSWER_CHARACTERS = 100_000;
const MAX_UNREADABLE_ANSWERS = 3;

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
export function modelGenerator(model: MeteredModel, temperature = DEFAULT_TEMPERATURE): CandidateGenerator {
  return async (request) => {
    const candidates: unknown[] = [];
    const errors: string[] = [];
    let tokens = 0;
    // Asked for, not received: a model that gives too few is not called without end.
    for (let asked = 0; asked < request.count && errors.length < MAX_UNREADABLE_ANSWERS; ) {
      const count = Math.min(CANDIDATES_PER_CALL, request.count - asked);
      const prompt = promptOf(request, count, candidates.length);
      const answer = await model.complete({ system: INSTRUCTIONS, prompt, temperature, signal: request.signal });
      tokens += answer.tokens ?? 0;
      const given = readCandidates(answer.text);
      if (given?.length) {
        candidates.push(...given.slice(0, count));
        asked += count;
      } else errors.push(`${model.name} answered without a JSON list of candidates.`);
    }
    return { candidates, tokens, errors };
  };
}
