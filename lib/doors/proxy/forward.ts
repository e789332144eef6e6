import type { CallToolResult } from "@modelcontextprotocol/client";
import { loadDecisionRecord } from "@/db/decision-record";
import { decisionIdFor } from "@/lib/core/decision-id";
import { refusal } from "@/lib/core/errors";
import { MAX_KEPT_ARGUMENT_CHARACTERS, noteShown } from "@/lib/gate/decide/note-shown";
import { callUpstream } from "./call-upstream";
import { factsIn } from "./facts";
import { payloadOf } from "./payload";
import type { Session } from "./session";
import { accountSymbol } from "./symbols";

type Arguments = Record<string, unknown>;

/** The broker knows an order by our client order id, so a lookup by the agent's own would say that it was never placed. */
async function withBrokersOrderId({ gate, account }: Session, args: Arguments): Promise<Arguments> {
  if (typeof args.client_order_id !== "string") return args;
  const order = (await loadDecisionRecord(gate.store.db, decisionIdFor(account, args.client_order_id)))?.order;
  return order ? { ...args, client_order_id: order.payload.clientOrderId } : args;
}

/** Passes a reading call to Alpaca's server, and records the reply before the agent has it. */
export async function forward(session: Session, tool: string, args: Arguments): Promise<CallToolResult> {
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
