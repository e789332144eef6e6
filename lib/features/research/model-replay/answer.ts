import type { z } from "zod";
import { messageOf, parseInput, refusal } from "@/lib/core/errors";
import { proposalSchema } from "@/lib/core/messages/decisions";

const MAX_ANSWER_CHARACTERS = 50_000;

// Models add keys of their own. Beside the action they are dropped; inside it they are an error.
const answerSchema = proposalSchema.pick({ action: true, rationale: true, usedMemory: true }).strip();
export type Answer = z.output<typeof answerSchema>;

function jsonIn(response: string): unknown {
  try {
    return JSON.parse(response.slice(response.indexOf("{"), response.lastIndexOf("}") + 1));
  } catch (error) {
    throw refusal("invalid_input", `The answer holds no JSON object (${messageOf(error)}).`);
  }
}

/** The proposal in a model's text, which may have a fence or a sentence around it, or the refusal `invalid_input`. */
export function readAnswer(response: string, symbol: string): Answer {
  if (response.length > MAX_ANSWER_CHARACTERS)
    throw refusal("invalid_input", `The answer is longer than the limit of ${MAX_ANSWER_CHARACTERS} characters.`);
  const answer = parseInput(answerSchema, jsonIn(response));
  if ("symbol" in answer.action && answer.action.symbol !== symbol)
    throw refusal("invalid_input", `action.symbol: expected ${symbol}, the only symbol in this replay.`);
  return answer;
}
