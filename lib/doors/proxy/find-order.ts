import { z } from "zod";
import { loadDecisionRecord } from "@/db/decision-record";
import type { ActionOf, LegKind } from "@/lib/core/action";
import { refusal } from "@/lib/core/errors";
import { decisionIdIn } from "@/lib/core/order";
import { observe } from "@/lib/gate/reconcile/observe";
import { callUpstream } from "./call-upstream";
import { cannotJudge } from "./cannot-judge";
import { payloadOf } from "./payload";
import type { Session } from "./session";

export interface FoundOrder {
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
export async function findOrder(session: Session, orderId: string): Promise<FoundOrder> {
  const { gate, account } = session;
  await observe(gate, account);
  const { orders, legs, outsideOrders } = await gate.load(account);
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

export function cancelOf({ requestId, leg }: FoundOrder): ActionOf<"cancel"> {
  if (requestId === null) throw cannotJudge("That order was not placed through Countersign. Its owner can cancel it at Alpaca.");
  return { type: "cancel", requestId, ...(leg && { leg: leg.kind }) };
}
