import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, generateText, type LanguageModel, RetryError } from "ai";
import { messageOf, parseInput, refusal } from "@/lib/core/errors";
import type { Environment } from "@/lib/venues/common/environment";
import { addressSchema, type ModelChoice, type Provider } from "./choice";

export const MODEL_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_TOKENS = 4096;
/** OpenAI counts a model's reasoning against the limit on its output, so these get room for it beside the answer. */
const REASONING_MODEL = /(^|\/)(gpt-[5-9]|o\d)/;
const REASONING_TOKENS = 16_384;
const MAX_RETRIES = 2;
const MAX_ERROR_CHARACTERS = 300;

export const KEY_VARIABLES: Record<Provider, string> = {
  anthropic: "ANTHROPIC_API_KEY",
  deepseek: "DEEPSEEK_API_KEY",
  "openai-compatible": "COUNTERSIGN_MODEL_API_KEY",
};

const HOSTED = {
  anthropic: { variable: "ANTHROPIC_BASE_URL", address: "https://api.anthropic.com/v1" },
  deepseek: { variable: "DEEPSEEK_BASE_URL", address: "https://api.deepseek.com" },
} as const;

interface ModelPrompt {
  system: string;
  prompt: string;
  temperature?: number;
  maxOutputTokens?: number;
  signal?: AbortSignal;
}

export interface Completion {
  text: string;
  /** In and out, as the provider counted them; null if it did not say. */
  tokens: number | null;
  /** As the request had them, which may differ from what was asked for. */
  sent: { temperature?: number; maxOutputTokens?: number };
  /** A sentence for the run's record, if the temperature was not the one asked for. */
  note: string | null;
  /** A sentence for the run's record, if the model's reasoning left no room for an answer. */
  whyEmpty: string | null;
}

export interface Model {
  /** The provider and model, as in `anthropic/NAME`. */
  name: string;
  /** Added to every question's `maxOutputTokens`. */
  reasoningTokens: number;
  /** The model's answer, or the refusal `state_unavailable`. */
  complete(question: ModelPrompt): Promise<Completion>;
}

function addressOf({ provider, baseUrl }: ModelChoice, env: Environment): string {
  if (provider === "openai-compatible") return parseInput(addressSchema, baseUrl, "baseUrl");
  const { variable, address } = HOSTED[provider];
  return parseInput(addressSchema, env[variable] || address, variable);
}

/** What OpenAI's reasoning models refuse, and other servers need. A name does not tell them apart, so the refusal has to. */
const REFUSABLE = ["max_tokens", "temperature"] as const;
type Refusable = (typeof REFUSABLE)[number];

function refusedParameter(thrown: unknown): Refusable | undefined {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  if (!APICallError.isInstance(error) || error.statusCode !== 400) return undefined;
  return REFUSABLE.find((name) => new RegExp(`Unsupported (parameter|value): '${name}'`).test(error.message));
}

function withoutRefused({ max_tokens, temperature, ...body }: Record<string, unknown>, refused: ReadonlySet<Refusable>) {
  return {
    ...body,
    [refused.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: max_tokens,
    ...(!refused.has("temperature") && { temperature }),
  };
}

function sentIn(body: unknown): Completion["sent"] {
  const sent: Record<string, number | undefined> = typeof body === "string" ? JSON.parse(body) : body;
  const { temperature, max_completion_tokens, max_tokens } = sent;
  return { ...(temperature !== undefined && { temperature }), maxOutputTokens: max_completion_tokens ?? max_tokens };
}

function connect(
  { provider, model }: ModelChoice,
  baseURL: string,
  apiKey: string | undefined,
  refused: Set<Refusable>,
): LanguageModel {
  // A redirect would carry the key to an address that nobody configured.
  const settings = { baseURL, apiKey, fetch: ((url, init) => fetch(url, { ...init, redirect: "manual" })) as typeof fetch };
  if (provider !== "anthropic") {
    const transformRequestBody = (body: Record<string, unknown>) => withoutRefused(body, refused);
    return createOpenAICompatible({ ...settings, name: provider, transformRequestBody })(model);
  }
  // Anthropic's own clients take the address without the version.
  return createAnthropic({ ...settings, baseURL: baseURL.replace(/(\/v1)?\/?$/, "/v1") })(model);
}

/** Makes no call until it is asked something. */
export function openModel(choice: ModelChoice, env: Environment): Model {
  const variable = KEY_VARIABLES[choice.provider];
  const apiKey = env[variable]?.trim() || undefined;
  if (!apiKey && choice.provider !== "openai-compatible")
    throw refusal("invalid_input", `Set ${variable} in the environment to use ${choice.provider}.`);
  const refused = new Set<Refusable>();
  const model = connect(choice, addressOf(choice, env), apiKey, refused);
  const reasoningTokens = choice.provider === "openai-compatible" && REASONING_MODEL.test(choice.model) ? REASONING_TOKENS : 0;
  const name = `${choice.provider}/${choice.model}`;
  // The library would print its warnings on standard output, in the middle of a JSON document.
  globalThis.AI_SDK_LOG_WARNINGS = false;

  async function complete(asked: ModelPrompt): Promise<Completion> {
    const { signal, ...question } = asked;
    const knownRefused = new Set(refused);
    try {
      const maxOutputTokens = (question.maxOutputTokens ?? MAX_OUTPUT_TOKENS) + reasoningTokens;
      const limits = { maxOutputTokens, maxRetries: MAX_RETRIES, timeout: MODEL_TIMEOUT_MS };
      const { text, usage, request, finishReason } = await generateText({ model, ...question, ...limits, abortSignal: signal });
      const whyEmpty =
        !text && finishReason === "length"
          ? `${name} used all of its ${maxOutputTokens} output tokens before it answered.`
          : null;
      const sent = sentIn(request.body);
      const note =
        sent.temperature === question.temperature
          ? null
          : `${name} does not take the temperature ${question.temperature}, so it answered at ${sent.temperature ?? "its own default"}.`;
      return { text, tokens: usage.totalTokens || null, sent, note, whyEmpty };
    } catch (error) {
      signal?.throwIfAborted();
      const parameter = refusedParameter(error);
      if (parameter && !knownRefused.has(parameter)) {
        refused.add(parameter);
        return complete(asked);
      }
      // Some providers repeat a wrong key in their answer.
      const cause = apiKey ? messageOf(error).replaceAll(apiKey, `[${variable}]`) : messageOf(error);
      throw refusal("state_unavailable", `${name} did not answer: ${cause.slice(0, MAX_ERROR_CHARACTERS)}`);
    }
  }

  return { name, reasoningTokens, complete };
}
