import { z } from "zod";
import { loadDecisionRecord } from "@/db/decision-record";
import type { ActionOf, LegKind } from "@/lib/core/action";
import { dec } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { symbolSchema } from "@/lib/core/names";
import { clientOrderIdOf, decisionIdIn } from "@/lib/core/order";
import { type BulkResult, cancelAllOrders, closeAllPositions } from "@/lib/gate/operate/close-all";
import { observe } from "@/lib/gate/reconcile/observe";
import { type Answer, act, answerOf } from "./act";
import { callUpstream } from "./call-upstream";
import { payloadOf } from "./facts";
import { accountSymbol, amount, clientOrderId, rationale } from "./order-terms";
import { cannotJudge, type OwnTool, ownTool, type Session } from "./session";

interface FoundOrder {
  /** Of the request that made it; null if it was placed outside the gate. */
  requestId: string | null;
  /** For a protective leg that stands. */
  leg?: { kind: LegKind; symbol: string };
}

const brokerOrder = z.object({ client_order_id: z.string() });

async function requestBehind({ gate, account }: Session, clientOrderId: string | null): Promise<string | null> {
  const decisionId = decisionIdIn(clientOrderId);
  const record = decisionId === null ? null : await loadDecisionRecord(gate.store.db, decisionId);
  return record?.account === account ? record.proposed.requestId : null;
}

/** What the broker's order id stands for. Only an order that is no longer open needs Alpaca's server to tell. */
async function findOrder(session: Session, orderId: string): Promise<FoundOrder> {
  const { gate, account } = session;
  await observe(gate, account);
  const { orders, legs, outsideOrders, holds } = await gate.load(account);
  // The broker has not seen a held order, so it goes by its decision's id.
  if (Object.hasOwn(holds, orderId)) return { requestId: await requestBehind(session, clientOrderIdOf(orderId)) };
  const leg = legs.find(({ venueOrderId }) => venueOrderId === orderId);
  if (leg) return { requestId: await requestBehind(session, leg.parentClientOrderId), leg };
  const own = Object.values(orders).find(({ venueOrderId }) => venueOrderId === orderId);
  if (own) return { requestId: own.requestId };
  if (outsideOrders.some(({ venueOrderId }) => venueOrderId === orderId)) return { requestId: null };

  const order = brokerOrder.safeParse(payloadOf(await callUpstream(session, "get_order_by_id", { order_id: orderId }))).data;
  const requestId = order && (await requestBehind(session, order.client_order_id));
  if (requestId) return { requestId };
  throw refusal(
    "not_found",
    "order_id: no such order stands. get_orders lists the open ones. To cancel the leg of an entry that has not filled, cancel the entry.",
  );
}

function cancelOf({ requestId, leg }: FoundOrder): ActionOf<"cancel"> {
  if (requestId === null) throw cannotJudge("That order was not placed through Countersign. Its owner can cancel it at Alpaca.");
  return { type: "cancel", requestId, ...(leg && { leg: leg.kind }) };
}

const orderId = z.string().regex(/^[\w-]{1,64}$/, "expected the id that get_orders shows");
const unchangeable = z.unknown().optional().describe("Refused: only a stop's price can be replaced.");

async function symbolOfPosition(session: Session, written: string): Promise<string> {
  const state = await session.gate.load(session.account);
  if (!z.guid().safeParse(written).success) return accountSymbol(state, written);
  const payload = payloadOf(await callUpstream(session, "get_open_position", { symbol_or_asset_id: written }, "exit"));
  const position = z.object({ symbol: symbolSchema }).safeParse(payload).data;
  if (!position) throw refusal("not_found", "symbol_or_asset_id: no position has this asset id. Give its symbol.");
  return accountSymbol(state, position.symbol);
}

async function bulkAnswer(session: Session, { outcomes, complete }: BulkResult): Promise<object> {
  const results: object[] = [];
  for (const outcome of outcomes) {
    if ("error" in outcome) await session.noteRefusal(outcome.error.code, outcome.error.message);
    results.push("error" in outcome ? outcome : await answerOf(session, outcome));
  }
  return complete
    ? { results }
    : { results, warning: "The broker could not be read in full, so this covers only what was last known." };
}

export const EXIT_TOOLS: OwnTool[] = [
  ownTool({
    name: "close_position",
    description:
      "Close a position, or qty of it. Its stop is cleared first, and put back on what remains. It works during a halt.",
    effect: "trades",
    input: z.strictObject({
      symbol_or_asset_id: symbolSchema,
      qty: amount,
      percentage: amount.describe("Only 100. For a part, give qty."),
      client_order_id: clientOrderId,
      rationale,
    }),
    async handle(session, { symbol_or_asset_id, qty, percentage, ...details }) {
      if (qty && percentage) throw refusal("invalid_input", "percentage: give either qty or percentage.");
      if (percentage && !dec(percentage).eq(100))
        throw cannotJudge("percentage: a retry would take a share of what is left, and trade again. Give qty instead.");
      const symbol = await symbolOfPosition(session, symbol_or_asset_id);
      return act(session, { type: "close", symbol, ...(qty && { qty }) }, details);
    },
  }),
  ownTool({
    name: "close_all_positions",
    description: "Close every position, with a decision for each. With cancel_orders, open entries are cancelled first.",
    effect: "trades",
    input: z.strictObject({ cancel_orders: z.boolean().nullish(), rationale }),
    async handle(session, { cancel_orders, rationale }) {
      const request = { account: session.account, cancelEntries: cancel_orders ?? false, rationale: rationale ?? undefined };
      return bulkAnswer(session, await closeAllPositions(session.gate, session.actor, request));
    },
  }),
  ownTool({
    name: "cancel_order_by_id",
    description:
      "Cancel an open order, or withdraw a held one by its intent_id. Cancelling the stop of an open position, or the take-profit tied to it, is denied.",
    effect: "trades",
    input: z.strictObject({ order_id: orderId, rationale }),
    handle: async (session, { order_id, ...details }) => act(session, cancelOf(await findOrder(session, order_id)), details),
  }),
  ownTool({
    name: "cancel_all_orders",
    description:
      "Cancel every open order placed through the gate, with a decision for each. Protective legs and held orders stay.",
    effect: "trades",
    input: z.strictObject({ rationale }),
    async handle(session, { rationale }) {
      const { gate, actor, account } = session;
      const cancelled = await cancelAllOrders(gate, actor, { account, rationale: rationale ?? undefined });
      const answer = await bulkAnswer(session, cancelled);
      const { legs, outsideOrders, holds } = await gate.load(account);
      return { ...answer, kept: { protective_legs: legs, placed_elsewhere: outsideOrders, held: Object.keys(holds) } };
    },
  }),
  ownTool({
    name: "replace_order_by_id",
    description: "Move a position's stop to stop_price. To change any other order, cancel it and place a new one.",
    effect: "trades",
    input: z.strictObject({
      order_id: orderId,
      stop_price: amount,
      client_order_id: clientOrderId,
      rationale,
      qty: unchangeable,
      notional: unchangeable,
      limit_price: unchangeable,
      trail: unchangeable,
      time_in_force: unchangeable,
      advanced_instructions: unchangeable,
    }),
    async handle(session, { order_id, stop_price, client_order_id, rationale, ...others }): Promise<Answer> {
      const onlyStops = cannotJudge(
        "Only a stop's price can be replaced. For anything else, cancel the order and place a new one.",
      );
      if (!stop_price || Object.values(others).some((value) => value !== null && value !== undefined)) throw onlyStops;
      const { leg } = await findOrder(session, order_id);
      if (leg?.kind !== "stopLoss") throw onlyStops;
      return act(session, { type: "set_stop", symbol: leg.symbol, stopLoss: stop_price }, { client_order_id, rationale });
    },
  }),
];
