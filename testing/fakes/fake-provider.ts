import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { json } from "node:stream/consumers";
import { type FakeAnswer, listenOnLoopback, sendAnswer } from "./fake-server";

export const FAKE_KEY = "fake-provider-key";
/** In place of a reply: a 429 that allows a retry at once. */
export const RATE_LIMITED = Symbol("429");

interface Received<Body> {
  path: string;
  headers: IncomingHttpHeaders;
  body: Body;
}

/** Answers JSON with JSON, on a free loopback port. */
export async function startLocalServer<Body>(answer: (request: Received<Body>) => FakeAnswer) {
  const received: Received<Body>[] = [];
  const server = await listenOnLoopback(async (incoming, response) => {
    const request = { path: incoming.url ?? "", headers: incoming.headers, body: (await json(incoming)) as Body };
    received.push(request);
    sendAnswer(response, answer(request));
  });
  return { ...server, received };
}

interface ChatRequest {
  model: string;
  temperature?: number;
  max_tokens?: number;
  max_completion_tokens?: number;
  messages: { role: string; content: string | { text: string }[] }[];
}

function promptOf({ messages }: ChatRequest): string {
  const content = messages.findLast(({ role }) => role === "user")?.content ?? "";
  return typeof content === "string" ? content : content.map(({ text }) => text).join("");
}

/** Text, or a call of one tool. */
type Reply = string | { tool: string; input: object };

const anthropicMessage = (model: string, reply: Reply): object => ({
  id: "msg_fake",
  type: "message",
  role: "assistant",
  model,
  content: [
    typeof reply === "string"
      ? { type: "text", text: reply }
      : { type: "tool_use", id: `toolu_${randomUUID()}`, name: reply.tool, input: reply.input },
  ],
  stop_reason: typeof reply === "string" ? "end_turn" : "tool_use",
  stop_sequence: null,
  usage: { input_tokens: 1, output_tokens: 1 },
});

function chatChoice(reply: Reply): object {
  if (typeof reply === "string") return { message: { role: "assistant", content: reply }, finish_reason: "stop" };
  const call = {
    id: `call_${randomUUID()}`,
    type: "function",
    function: { name: reply.tool, arguments: JSON.stringify(reply.input) },
  };
  return { message: { role: "assistant", content: null, tool_calls: [call] }, finish_reason: "tool_calls" };
}

const chatCompletion = (model: string, reply: Reply): object => ({
  id: "chatcmpl-fake",
  object: "chat.completion",
  created: 0,
  model,
  choices: [{ index: 0, ...chatChoice(reply) }],
  usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
});

const failure = (status: number, type: string, message: string): FakeAnswer => ({
  status,
  body: { type: "error", error: { type, message } },
});

/** OpenAI's reasoning models. A deployment at Azure has whatever name its owner gave it. */
const REASONS = /^(gpt-5|o\d|my-deployment)/;
/** What the fake's reasoning models spend before they answer. It counts against the limit on output. */
const REASONING_TOKENS = 3000;

function refuseForReasoning({ max_tokens, temperature = 1 }: ChatRequest): FakeAnswer | null {
  const refuse = (param: string, code: string, message: string): FakeAnswer => ({
    status: 400,
    body: { error: { message, type: "invalid_request_error", param, code } },
  });
  if (max_tokens !== undefined) {
    const message = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    return refuse("max_tokens", "unsupported_parameter", message);
  }
  const message = `Unsupported value: 'temperature' does not support ${temperature} with this model. Only the default (1) value is supported.`;
  return temperature === 1 ? null : refuse("temperature", "unsupported_value", message);
}

/** A fake of Anthropic's Messages API and of OpenAI's Chat Completions, without streaming. It takes only `FAKE_KEY`. */
export function startFakeProvider(reply: (prompt: string) => Reply | typeof RATE_LIMITED) {
  return startLocalServer<ChatRequest>(({ path, headers, body }) => {
    const anthropic = path === "/v1/messages";
    if (!anthropic && !path.endsWith("/chat/completions")) return failure(404, "not_found_error", "Not found");
    const key = anthropic ? headers["x-api-key"] : headers.authorization?.replace("Bearer ", "");
    if (key !== FAKE_KEY) return failure(401, "authentication_error", `Incorrect API key: ${key}`);
    if (!anthropic && REASONS.test(body.model)) {
      const refused = refuseForReasoning(body);
      if (refused) return refused;
      if ((body.max_completion_tokens ?? Number.POSITIVE_INFINITY) <= REASONING_TOKENS) {
        const choices = [{ index: 0, message: { role: "assistant", content: "" }, finish_reason: "length" }];
        return { status: 200, body: { ...chatCompletion(body.model, ""), choices } };
      }
    }
    const answer = reply(promptOf(body));
    if (answer === RATE_LIMITED)
      return { ...failure(429, "rate_limit_error", "Rate limit exceeded"), headers: { "retry-after": "0" } };
    return { status: 200, body: (anthropic ? anthropicMessage : chatCompletion)(body.model, answer) };
  });
}
