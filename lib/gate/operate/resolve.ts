import { moveOrder } from "@/lib/core/account/orders";
import { type Actor, authorize } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import type { Decision } from "@/lib/core/messages/decisions";
import { findDecision, presentDecision } from "../decide/read-decision";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";

/** An operator's word that an unknown order is not at the venue. The venue is asked once more first, and its word wins. */
export async function resolveAsNotPlaced(gate: Gate, actor: Actor, decisionId: string, note?: string): Promise<Decision> {
  authorize(actor, "operate");
  const { account, order: before } = await findDecision(gate, actor, decisionId);
  await observe(gate, account);
  const resolved = await gate.transact(account, (draft) => {
    const order = draft.state.orders[decisionId];
    if (order?.status !== "unknown") return false;
    // What has filled was placed: only the rest of it can be given up.
    moveOrder(draft, order, dec(order.filledQty).gt(0) ? "cancel" : "notFound", {}, { cause: "operator", by: actor.name, note });
    return true;
  });

  const record = await findDecision(gate, actor, decisionId);
  const venueAgreed = before?.status !== "not_placed" && record.order?.status === "not_placed";
  if (!resolved && !venueAgreed) {
    throw refusal(
      "not_unknown",
      record.order ? `The order is ${record.order.status}, not unknown.` : "This decision made no order.",
    );
  }
  return presentDecision(gate, record);
}
