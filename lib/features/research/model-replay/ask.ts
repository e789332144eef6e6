import type { z } from "zod";
import { isRefusal, messageOf, parseInput, refusal } from "@/lib/core/errors";
import { proposalSchema } from "@/lib/core/messages/decisions";
import type { Completion, Model } from "../models/open-model";
import type { ReplayJournal } from "./journal";
import { INSTRUCTIONS, type PromptInputs, type ReplayTurn } from "./prompt";
import type { ReplayError } from "./report";

const PARAMS = { temperature: 0, maxOutputTokens: 2048 };
/** What a provider's chat template adds around the text. */
const FRAMING_TOKENS = 64;
const KEPT_CHARACTERS = 300;
const MAX_NAME_CHARACTERS = 128;

const MAX_ANSWER_CHARACTERS = 50_000;

// Models add keys of their own. Beside the action they are dropped; inside it they are an error.
const answerSchema = proposalSchema.pick({ action: true, rationale: true, usedMemory: true }).strip();
type Answer = z.output<typeof answerSchema>;

function jsonIn(response: string): unknown {
  try {
    return JSON.parse(response.slice(response.indexOf("{"), response.lastIndexOf("}") + 1));
  } catch (error) {
    throw refusal("invalid_input", `The answer holds no JSON object (${messageOf(error)}).`);
  }
}

/** The proposal in a model's text, which may have a fence or a sentence around it, or the refusal `invalid_input`. */
function readAnswer(response: string, symbol: string): Answer {
  if (response.length > MAX_ANSWER_CHARACTERS)
    throw refusal("invalid_input", `The answer is longer than the limit of ${MAX_ANSWER_CHARACTERS} characters.`);
  const answer = parseInput(answerSchema, jsonIn(response));
  if ("symbol" in answer.action && answer.action.symbol !== symbol)
    throw refusal("invalid_input", `action.symbol: expected ${symbol}, the only symbol in this replay.`);
  return answer;
}

export interface ReplayContext extends PromptInputs {
  model: Model;
  journal: ReplayJournal;
  signal?: AbortSignal;
  save(): Promise<void>;
}

/** No token is shorter than a byte. */
const mostTokensFor = ({ prompt }: ReplayTurn, model: Model): number =>
  Buffer.byteLength(INSTRUCTIONS + prompt) + FRAMING_TOKENS + PARAMS.maxOutputTokens + model.reasoningTokens;

/** The cap that these questions could pass, at their worst. */
export function capReached(
  { journal: { report }, settings, model }: ReplayContext,
  turns: ReplayTurn[],
): "call_cap" | "token_cap" | null {
  if (turns.length === 0) return null;
  if (report.calls + turns.length > settings.maxCalls) return "call_cap";
  return turns.reduce((tokens, turn) => tokens + mostTokensFor(turn, model), report.tokens) > settings.maxTokens
    ? "token_cap"
    : null;
}

const kept = (text: string): string => text.slice(0, KEPT_CHARACTERS).replace(/\p{Cs}/gu, "\uFFFD");

/** Asks the model and stores what came of it. False if the provider gave no answer. */
export async function askModel({ model, journal, bars, signal, save }: ReplayContext, turn: ReplayTurn): Promise<boolean> {
  const { report } = journal;
  const { name, equity, prompt, at, identity } = turn;
  const fail = (kind: ReplayError["kind"], message: string, response?: string): void =>
    void report.errors.push({ arm: name, at, kind, message: kept(message), ...(response && { response: kept(response) }) });

  // Charged in full first, so that a crash during the call cannot get around a cap.
  const tokensBefore = report.tokens;
  report.calls += 1;
  report.tokens += mostTokensFor(turn, model);
  await save();

  let reply: Completion;
  try {
    reply = await model.complete({ system: INSTRUCTIONS, prompt, ...PARAMS, signal });
  } catch (error) {
    if (!isRefusal(error, "state_unavailable")) throw error;
    fail("provider", error.message);
    return false;
  }
  if (reply.tokens) report.tokens = tokensBefore + reply.tokens;

  try {
    const shown = `${INSTRUCTIONS}\n\n${prompt}`;
    const trace = { name: model.name.slice(0, MAX_NAME_CHARACTERS), prompt: shown, response: reply.text, params: reply.sent };
    const proposal = proposalSchema.parse({ ...readAnswer(reply.text, bars.symbol), ...identity, model: trace });
    journal.answers[name] = { equity, proposal };
  } catch (error) {
    if (!isRefusal(error, "invalid_input")) throw error;
    fail("malformed", reply.whyEmpty ?? error.message, reply.text);
    journal.answers[name] = { equity };
  }
  await save();
  return true;
}
