import { type CallToolResult, Server, type Tool } from "@modelcontextprotocol/server";
import { loadDecisionRecord } from "@/db/decision-record";
import { type Actor, authorize } from "@/lib/core/actor";
import { decisionIdFor } from "@/lib/core/decision-id";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { failureFor } from "@/lib/doors/common/failure";
import { toolError, toolResult } from "@/lib/doors/common/tool-result";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { PROXY_MEMORY_TOOLS } from "@/lib/doors/tradememory";
import { noteCall } from "@/lib/features/alerts";
import { readReceipt, withReceipt } from "@/lib/features/audit/signing/receipt";
import { MAX_KEPT_ARGUMENT_CHARACTERS, noteRefused, noteShown } from "@/lib/gate/decide/note-calls";
import { hasTrait } from "@/lib/venues";
import { callUpstream } from "./call-upstream";
import { EXIT_TOOLS } from "./exit-tools";
import { factsIn, payloadOf } from "./facts";
import { accountSymbol } from "./order-terms";
import { ORDER_TOOLS } from "./order-tools";
import { cannotJudge, isCannotJudge, ownTool, type Session } from "./session";
import { classOf, UNCLASSIFIED } from "./tool-classes";
import { type Upstream, upstreamFor } from "./upstream";

const INSTRUCTIONS =
  "Alpaca's tools, behind the account's mandate. Before an entry, read the account, the positions and the symbol's latest quote. " +
  'Then call recall_memories with order "losses_first", to see how trades like it lost. ' +
  "brake_status gives the limits. On DENY, read the message. On ESCALATE, give the link to a person, and repeat the same call " +
  "to learn their answer. When you choose not to trade, call record_no_trade.";
const AFTER_FAILURE = "Repeat the same call to learn what became of it.";

const RECEIPT_KEY = "countersign/receipt";

const OWN_TOOLS = new Map(
  [...ORDER_TOOLS, ...EXIT_TOOLS, ...PROXY_MEMORY_TOOLS.map(ownTool)].map((tool) => [tool.listing.name, tool]),
);

type ProxyRuntime = Pick<Runtime, "desk" | "log">;

function refusalReason(tool: string): string | null {
  const toolClass = classOf(tool);
  if (toolClass === null) return UNCLASSIFIED;
  return toolClass.kind === "refused" ? toolClass.reason : null;
}

async function listTools({ log }: ProxyRuntime, upstream: Upstream, account: string): Promise<Tool[]> {
  // Without Alpaca's server there is nothing to read, but the way out stays open.
  const theirs = await upstream.tools().catch((error: unknown) => {
    log.warn({ account, reason: messageOf(error) }, "The proxy offers no reading tools");
    return [];
  });
  const kept = theirs
    .filter(({ name }) => !OWN_TOOLS.has(name))
    .map((tool) => {
      const reason = refusalReason(tool.name);
      return reason ? { ...tool, description: `Refused by Countersign. ${reason}` } : tool;
    });
  return [...[...OWN_TOOLS.values()].map(({ listing }) => listing), ...kept];
}

type Arguments = Record<string, unknown>;

/** The broker knows an order by our client order id, so a lookup by the agent's own would say that it was never placed. */
async function withBrokersOrderId({ gate, account }: Session, args: Arguments): Promise<Arguments> {
  if (typeof args.client_order_id !== "string") return args;
  const order = (await loadDecisionRecord(gate.store.db, decisionIdFor(account, args.client_order_id)))?.order;
  return order ? { ...args, client_order_id: order.payload.clientOrderId } : args;
}

/** Passes a reading call to Alpaca's server, and records the reply before the agent has it. */
async function forward(session: Session, tool: string, args: Arguments): Promise<CallToolResult> {
  const { gate, actor, account } = session;
  if (JSON.stringify(args).length > MAX_KEPT_ARGUMENT_CHARACTERS)
    throw refusal("too_large", `arguments: longer than the limit of ${MAX_KEPT_ARGUMENT_CHARACTERS} characters.`);
  const result = await callUpstream(
    session,
    tool,
    tool === "get_order_by_client_id" ? await withBrokersOrderId(session, args) : args,
  );
  const state = await gate.load(account);
  const payload = payloadOf(result);
  const facts = factsIn(tool, args, payload, (symbol) => accountSymbol(state, symbol));
  await noteShown(gate, actor, { account, tool, args, reply: payload ?? result.structuredContent ?? result.content, facts });
  return result;
}

async function callTool(session: Session, name: string, args: Record<string, unknown>): Promise<CallToolResult> {
  const { db } = session.gate.store;
  const own = OWN_TOOLS.get(name);
  if (own) return toolResult(await withReceipt(db, await own.call(session, args)));
  if (classOf(name)?.kind !== "reading") throw cannotJudge(refusalReason(name) ?? UNCLASSIFIED);
  const reading = await forward(session, name, args);
  // Beside the reply, which stays as Alpaca's server gave it.
  return { ...reading, _meta: { ...reading._meta, [RECEIPT_KEY]: await readReceipt(db) } };
}

/** Stands in for Alpaca's MCP server, for one agent at one account. */
export async function createProxyServer(runtime: ProxyRuntime, actor: Actor, account: string): Promise<Server> {
  authorize(actor, "propose", account);
  const { desk, log } = runtime;
  const { config } = await desk.gate.load(account);
  if (!hasTrait(config, "hasProxy"))
    throw refusal("invalid_input", `account: ${account} is not at Alpaca. "countersign mcp" serves any account.`);
  const upstream = upstreamFor(desk, config, desk.env);

  const server = new Server(
    { name: "countersign-proxy", version: "1" },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", async () => ({ tools: await listTools(runtime, upstream, account) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    noteCall(desk.gate, actor, account);
    const tool = params.name.slice(0, 80);
    const args = params.arguments ?? {};
    async function noteRefusal(code: string, reason: string): Promise<void> {
      log.info({ account, agent: actor.name, tool, code }, "The proxy refused a call");
      // The agent is owed its reason even when the record cannot be written.
      await noteRefused(desk.gate, actor, { account, tool, args, code, reason }).catch((error: unknown) => {
        if (!isRefusal(error, "quota_exceeded")) log.error({ err: error, tool }, "A refused call could not be recorded");
      });
    }
    try {
      return await callTool({ gate: desk.gate, actor, account, upstream, noteRefusal }, params.name, args);
    } catch (error) {
      const { code, message } = isCannotJudge(error) ? error : failureFor(error, log, { tool }, AFTER_FAILURE);
      if (code === "internal_error") return toolError({ error: { code, message } });
      await noteRefusal(code, message);
      return toolError(await withReceipt(desk.db, { error: { code, message } }));
    }
  });
  return server;
}
