import { symbolOf } from "@/lib/core/action";
import { dec, text } from "@/lib/core/decimal";
import type { OrderPayload } from "@/lib/core/order";
import { holdEnding, ORDER_ENDINGS } from "@/lib/core/policy/wording";
import type { Statement } from "../database";
import { recounted } from "./rollups";
import { insert, type Projection, update } from "./sql";

export const pricesKey = (terms: Pick<OrderPayload, "limitPrice" | "stopLoss" | "takeProfit">): string =>
  [terms.limitPrice, terms.stopLoss, terms.takeProfit].join("/");

const ENDINGS = Object.values(ORDER_ENDINGS).map((ending) => ` ${ending}`);

/** A summary that says an order was sent also says if it went astray, in place of whatever it said of that before. */
function retellEnding(decisionId: string, ending: string | undefined): Statement {
  const bare = ENDINGS.reduce((inner) => `replace(${inner}, ?, '')`, "summary");
  return {
    sql: `UPDATE decisions SET summary = ${bare} || ? WHERE id = ? AND verdict IN ('allowed', 'resized')`,
    args: [...ENDINGS, ending ? ` ${ending}` : "", decisionId],
  };
}

export const decisionsProjection: Projection = {
  // The verdict is empty only until the `decision.judged` of the same commit.
  "decision.proposed": ({ seq, account, body: { action, ...body } }) => [
    insert("decisions", {
      seq,
      id: body.decisionId,
      at: body.time,
      account,
      evidence: body.evidence,
      kind: body.kind,
      request_id: body.requestId,
      agent: body.agent,
      strategy: body.strategy,
      model: body.model?.name,
      action_type: action.type,
      symbol: symbolOf(action),
      side: action.type === "order" ? action.side : null,
      qty: "qty" in action ? action.qty : null,
      mandate_version: 0,
      verdict: "",
      codes: "[]",
      flags: "[]",
      summary: "",
    }),
  ],
  "decision.judged": ({ body }) =>
    recounted(body.decisionId, {
      sql: `UPDATE decisions SET verdict = ?, codes = ?, flags = ?, summary = ?, mandate_version = ?,
              qty = coalesce(qty, ?), side = coalesce(side, ?) WHERE id = ?`,
      args: [
        body.verdict,
        JSON.stringify(body.codes),
        JSON.stringify(body.flags),
        body.summary,
        body.mandateVersion,
        body.plan?.askedQty ?? null,
        body.plan?.terms.side ?? null,
        body.decisionId,
      ],
    }),
  "decision.reviewed": ({ body }) => [update("decisions", { id: body.decisionId }, { reviewed: Number(body.reviewed) })],
  "hold.opened": ({ body }) => [update("decisions", { id: body.decisionId }, { hold_status: "waiting" })],
  "hold.ended": ({ body: { decisionId, status, codes } }) =>
    codes
      ? recounted(decisionId, {
          sql: "UPDATE decisions SET hold_status = ?, verdict = 'rejected', codes = ?, summary = summary || ' ' || ? WHERE id = ?",
          args: [status, JSON.stringify(codes), holdEnding(codes), decisionId],
        })
      : [update("decisions", { id: decisionId }, { hold_status: status })],
  "order.placed": ({ seq, account, body: { order, sent, ...body } }) => {
    const { payload, decisionId } = order;
    const status = sent ? order.status : null;
    const row = {
      decision_id: decisionId,
      seq,
      account,
      sent_at: body.time,
      symbol: payload.symbol,
      side: payload.side,
      role: order.role,
      qty: payload.qty,
      asked_size: body.askedSize,
      prices: pricesKey(payload),
      notional: order.price && text(dec(order.price).times(payload.qty)),
      approved: body.approved ? 1 : 0,
      status,
    };
    return [insert("orders", row, "REPLACE"), update("decisions", { id: decisionId }, { order_status: status })];
  },
  "order.moved": ({ body: { order } }) => [
    update("orders", { decision_id: order.decisionId }, { status: order.status }),
    update("decisions", { id: order.decisionId }, { order_status: order.status }),
    retellEnding(order.decisionId, ORDER_ENDINGS[order.status]),
  ],
  "instruction.answered": ({ body: { decisionId, answer, restoring } }) =>
    answer.outcome === "refused" && !restoring ? [retellEnding(decisionId, ORDER_ENDINGS.refused)] : [],
};
