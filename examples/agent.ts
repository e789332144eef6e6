// One cycle of an agent whose model trades by tool calls. Any OpenAI-compatible endpoint will do.
//
//   export COUNTERSIGN_URL=http://127.0.0.1:4400 COUNTERSIGN_ACCOUNT=main COUNTERSIGN_KEY=cs_…
//   MODEL_URL=https://…/v1 MODEL_NAME=… MODEL_KEY=… npx tsx examples/agent.ts
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, tool } from "ai";
import { type Action, createClient, type Decision } from "countersign/client";
import { z } from "zod";

const { COUNTERSIGN_URL, COUNTERSIGN_KEY, COUNTERSIGN_ACCOUNT, MODEL_URL, MODEL_NAME, MODEL_KEY } = process.env;
if (!MODEL_URL || !MODEL_NAME) throw new Error("Set MODEL_URL and MODEL_NAME, and MODEL_KEY if the endpoint needs one.");
const name = MODEL_NAME;

const gate = createClient({ url: COUNTERSIGN_URL, key: COUNTERSIGN_KEY, account: COUNTERSIGN_ACCOUNT });
const snapshot = await gate.snapshot();
if (snapshot.evidence === "live") throw new Error("This example does not trade a live account.");

const report = ({ verdict, summary, url }: Decision): void => console.log(`${verdict}: ${summary} ${url}`);
const failure = new AbortController();

async function propose(action: Action, rationale: string): Promise<object> {
  try {
    const model = { name, prompt: snapshot.context, response: JSON.stringify({ ...action, rationale }) };
    let decision = await gate.propose({ snapshotId: snapshot.id, action, rationale, model });
    if (decision.verdict === "held") {
      report(decision);
      decision = await gate.waitForApproval(decision);
    }
    report(decision);
    return { verdict: decision.verdict, codes: decision.codes, message: decision.message, order: decision.order };
  } catch (error) {
    // Shown the error, a model would try again under a new request id, when the first order may have been sent.
    failure.abort(error);
    throw error;
  }
}

const symbol = z.string();
const amount = z.number().positive();
const rationale = z.string().describe("Why, in a sentence or two.");

const { text } = await generateText({
  model: createOpenAICompatible({ name: "model", baseURL: MODEL_URL, apiKey: MODEL_KEY })(name),
  system: "You manage this account. Make at most one trade, or call no_trade. If you are refused, read why. Then sum up.",
  prompt: snapshot.context,
  stopWhen: stepCountIs(4),
  abortSignal: failure.signal,
  tools: {
    order: tool({
      description: "Buy or sell at the market.",
      inputSchema: z.object({ symbol, side: z.enum(["buy", "sell"]), qty: amount, stopLoss: amount.optional(), rationale }),
      execute: ({ rationale, ...terms }) => propose({ type: "order", ...terms }, rationale),
    }),
    close: tool({
      description: "Close a position.",
      inputSchema: z.object({ symbol, rationale }),
      execute: ({ symbol, rationale }) => propose({ type: "close", symbol }, rationale),
    }),
    no_trade: tool({
      description: "Record that you chose not to trade.",
      inputSchema: z.object({ rationale }),
      execute: ({ rationale }) => propose({ type: "no_trade" }, rationale),
    }),
  },
});
failure.signal.throwIfAborted();
console.log(text);
