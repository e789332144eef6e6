import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, type LanguageModel } from "ai";
import { messageOf, parseInput, refusal } from "@/lib/core/errors";
import type { Environment } from "@/lib/venues/common/environment";
import { addressSchema, type ModelChoice, type Provider } from "./choice";

export const MODEL_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_TOKENS = 4096;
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
}

export interface Model {
  /** The provider and model, as in `anthropic/NAME`. */
  name: string;
  /** The model's text, or the refusal `state_unavailable`. */
  ask(question: ModelPrompt): Promise<string>;
  /** As `ask`, with what it cost. */
  complete(question: ModelPrompt): Promise<Completion>;
}

function addressOf({ provider, baseUrl }: ModelChoice, env: Environment): string {
  if (provider === "openai-compatible") return parseInput(addressSchema, baseUrl, "baseUrl");
  const { variable, address } = HOSTED[provider];
  return parseInput(addressSchema, env[variable] || address, variable);
}

function connect({ provider, model }: ModelChoice, baseURL: string, apiKey: string | undefined): LanguageModel {
  // A redirect would carry the key to an address that nobody configured.
  const settings = { baseURL, apiKey, fetch: ((url, init) => fetch(url, { ...init, redirect: "manual" })) as typeof fetch };
  if (provider !== "anthropic") return createOpenAICompatible({ ...settings, name: provider })(model);
  // Anthropic's own clients take the address without the version.
  return createAnthropic({ ...settings, baseURL: baseURL.replace(/(\/v1)?\/?$/, "/v1") })(model);
}

/** Makes no call until it is asked something. */
export function openModel(choice: ModelChoice, env: Environment): Model {
  const variable = KEY_VARIABLES[choice.provider];
  const apiKey = env[variable]?.trim() || undefined;
  if (!apiKey && choice.provider !== "openai-compatible")
    throw refusal("invalid_input", `Set ${variable} in the environment to use ${choice.provider}.`);
  const model = connect(choice, addressOf(choice, env), apiKey);
  const name = `${choice.provider}/${choice.model}`;
  // The library would print its warnings on standard output, in the middle of a JSON document.
  globalThis.AI_SDK_LOG_WARNINGS = false;

  async function complete({ signal, ...question }: ModelPrompt): Promise<Completion> {
    try {
      const limits = { maxOutputTokens: MAX_OUTPUT_TOKENS, maxRetries: MAX_RETRIES, timeout: MODEL_TIMEOUT_MS };
      const { text, usage } = await generateText({ model, ...limits, ...question, abortSignal: signal });
      return { text, tokens: usage.totalTokens || null };
    } catch (error) {
      signal?.throwIfAborted();
      // Some providers repeat a wrong key in their answer.
      const cause = apiKey ? messageOf(error).replaceAll(apiKey, `[${variable}]`) : messageOf(error);
      throw refusal("state_unavailable", `${name} did not answer: ${cause.slice(0, MAX_ERROR_CHARACTERS)}`);
    }
  }

  return { name, complete, ask: async (question) => (await complete(question)).text };
}
