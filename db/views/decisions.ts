import { integer, sqliteTable } from "drizzle-orm/sqlite-core";
import { symbolOf } from "@/lib/core/action";
import { text } from "@/lib/core/decimal";
import type { LogEvent } from "@/lib/core/events/events";
import { value } from "@/lib/core/instruments/value";
import type { OrderPayload } from "@/lib/core/order";
import { holdEnding, ORDER_ENDINGS } from "@/lib/core/policy/wording";
import type { Verdict } from "@/lib/core/verdict";
import type { RawStatement } from "../drivers/driver";
import { decisions, orders } from "../schema";
import { recounted } from "./rollups";
import { insert, update, type View } from "./view";

/** The FTS5 table, which the migration defines. A row's id is the seq of its decision. */
export const decisionSearch = sqliteTable("decision_search", { rowid: integer("rowid").notNull() });

export const pricesKey = (terms: Pick<OrderPayload, "limitPrice" | "stopLoss" | "takeProfit">): string =>
  [terms.limitPrice, terms.stopLoss, terms.takeProfit].join("/");

const ENDINGS = Object.values(ORDER_ENDINGS).map((ending) => ` ${ending}`);

/** A summary that says an order was sent also says if it went astray, in place of whatever it said of that before. */
function retellEnding(decisionId: string, ending: string | undefined): RawStatement {
  const bare = ENDINGS.reduce((inner) => `replace(${inner}, ?, '')`, "summary");
  return {
    sql: `UPDATE decisions SET summary = ${bare} || ? WHERE id = ? AND verdict IN ('allowed', 'resized')`,
    args: [...ENDINGS, ending ? ` ${ending}` : "", decisionId],
  };
}

export const decisionsView: View = {
  name: "decisions",
  version: 1,
  tables: [decisions, "decision_counts", "decision_tags", orders],
  projection: {
    // The verdict is empty only until the `decision.judged` of the same commit.
    "decision.proposed": ({ seq, account, body: { action, ...body } }) => [
      insert(decisions, {
        seq,
        id: body.decisionId,
        at: body.time,
        account,
        evidence: body.evidence,
        kind: body.kind,
        requestId: body.requestId,
        agent: body.agent,
        strategy: body.strategy,
        model: body.model?.name,
        actionType: action.type,
        symbol: symbolOf(action),
        side: action.type === "order" ? action.side : null,
        qty: "qty" in action ? action.qty : null,
        mandateVersion: 0,
        verdict: "" as Verdict,
        codes: [],
        flags: [],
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
    "decision.reviewed": ({ body }) => [update(decisions, { id: body.decisionId }, { reviewed: body.reviewed })],
    "hold.opened": ({ body }) => [update(decisions, { id: body.decisionId }, { holdStatus: "waiting" })],
    "hold.ended": ({ body: { decisionId, status, codes } }) =>
      codes
        ? recounted(decisionId, {
            sql: "UPDATE decisions SET hold_status = ?, verdict = 'rejected', codes = ?, summary = summary || ' ' || ? WHERE id = ?",
            args: [status, JSON.stringify(codes), holdEnding(codes), decisionId],
          })
        : [update(decisions, { id: decisionId }, { holdStatus: status })],
    "order.placed": ({ seq, account, body: { order, sent, ...body } }) => {
      const { payload, decisionId } = order;
      const status = sent ? order.status : null;
      const row = {
        decisionId,
        seq,
        account,
        sentAt: body.time,
        symbol: payload.symbol,
        side: payload.side,
        role: order.role,
        qty: payload.qty,
        askedSize: body.askedSize,
        prices: pricesKey(payload),
        notional: order.price && text(value(order, payload.qty, order.price)),
        approved: body.approved,
        approvedTwice: body.approvedTwice === true,
        status,
      };
      return [insert(orders, row, "REPLACE"), update(decisions, { id: decisionId }, { orderStatus: status })];
    },
    "order.moved": ({ body: { order } }) => [
      update(orders, { decisionId: order.decisionId }, { status: order.status }),
      update(decisions, { id: order.decisionId }, { orderStatus: order.status }),
      retellEnding(order.decisionId, ORDER_ENDINGS[order.status]),
    ],
    "instruction.answered": ({ body: { decisionId, answer, restoring } }) =>
      answer.outcome === "refused" && !restoring ? [retellEnding(decisionId, ORDER_ENDINGS.refused)] : [],
  },
};

function searchRow({ seq, body }: LogEvent<"decision.proposed">): RawStatement {
  const { action } = body;
  const parts = [
    body.requestId,
    symbolOf(action),
    body.strategy,
    body.rationale,
    action.type === "no_trade" ? action.reason : null,
  ];
  return {
    sql: "INSERT INTO decision_search (rowid, words) VALUES (?, ?)",
    args: [seq, parts.filter(Boolean).join("\n").replaceAll("\0", " ")],
  };
}

export const searchView: View = {
  name: "search",
  version: 1,
  tables: ["decision_search"],
  projection: { "decision.proposed": (event) => [searchRow(event)] },
};
