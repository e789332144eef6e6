import type { Action, ActionOf } from "@/lib/core/action";
import { dec, median, sum, text } from "@/lib/core/decimal";
import { decisionIdFor } from "@/lib/core/decision-id";
import { clientOrderIdOf } from "@/lib/core/order";
import { askedQtyOf } from "@/lib/core/policy/order";
import type { Mandate } from "@/lib/core/rules";
import type { PastFacts } from "@/lib/core/rules/types";
import { HOUR_MS, plusDays, plusSeconds, SECOND_MS, secondsBetween } from "@/lib/core/time";
import { cutoffOf, type World } from "@/lib/core/world/world";
import type { Database, SqlValue } from "./database";
import { loadDecisionRecord } from "./decision-record";
import { pricesKey } from "./views/decisions";

export interface PastQuery {
  account: string;
  mandate: Mandate;
  world: World;
  /** Its own earlier attempt never counts against a decision. */
  decisionId?: string;
  /** To judge a past decision again: only what the log held before this. */
  beforeSeq?: number;
}

export const askedSizeOf = (action: Action): string =>
  action.type === "order" && action.notional !== undefined
    ? `notional ${action.notional}`
    : `qty ${"qty" in action ? (action.qty ?? "all") : ""}`;

// An order that the venue refused, or never had, cannot fill, so it uses up nothing.
const SENT_SINCE = `FROM orders WHERE account = ? AND sent_at > ? AND seq < ? AND decision_id <> ?
                    AND coalesce(status, '') NOT IN ('refused', 'not_placed')`;

export async function loadTradeFacts(db: Database, { account, mandate, world, beforeSeq }: PastQuery): Promise<PastFacts> {
  if (!mandate.maxSizeAfterLosses || world.portfolio.losingStreak < mandate.maxSizeAfterLosses.losses) return {};
  const rows = await db.all<{ size: string }>("SELECT size FROM closed_trades WHERE account = ? AND seq < ?", [
    account,
    beforeSeq ?? Number.MAX_SAFE_INTEGER,
  ]);
  const size = median(rows.map((row) => dec(row.size)));
  return size ? { medianTradeSize: text(size) } : {};
}

async function loadOrderFacts(db: Database, query: PastQuery, order: ActionOf<"order">): Promise<PastFacts> {
  const { mandate, world } = query;
  const now = cutoffOf(world);
  const since = (time: string): SqlValue[] => [
    query.account,
    time,
    query.beforeSeq ?? Number.MAX_SAFE_INTEGER,
    query.decisionId ?? "",
  ];
  const facts = await loadTradeFacts(db, query);

  if (mandate.maxEntriesPerWeek !== undefined) {
    const row = await db.get<{ n: number }>(`SELECT count(*) AS n ${SENT_SINCE} AND role = 'entry'`, since(plusDays(now, -7)));
    facts.entriesThisWeek = row?.n ?? 0;
  }
  if (mandate.approvalNotional !== undefined) {
    const rows = await db.all<{ notional: string }>(
      `SELECT notional ${SENT_SINCE} AND role = 'entry' AND approved = 0 AND symbol = ? AND side = ?`,
      [...since(plusSeconds(now, -HOUR_MS / SECOND_MS)), order.symbol, order.side],
    );
    facts.unapprovedNotional = text(sum(rows.map((row) => row.notional)));
  }
  if (mandate.duplicateWindowSeconds !== undefined) {
    // The same size is the size that was asked for, or the one that a resize sent.
    const qty = askedQtyOf(world, order);
    const row = await db.get<{ at: string | null }>(
      `SELECT max(sent_at) AS at ${SENT_SINCE} AND symbol = ? AND side = ? AND prices = ? AND (asked_size = ? OR qty = ?)`,
      [
        ...since(plusSeconds(now, -mandate.duplicateWindowSeconds)),
        order.symbol,
        order.side,
        pricesKey(order),
        askedSizeOf(order),
        qty && text(qty),
      ],
    );
    if (row?.at) facts.duplicateAgeSeconds = secondsBetween(row.at, now);
  }
  return facts;
}

async function loadCancelTarget(db: Database, account: string, requestId: string): Promise<PastFacts> {
  const id = decisionIdFor(account, requestId);
  const record = await loadDecisionRecord(db, id);
  const clientOrderId = clientOrderIdOf(id);
  if (record?.order) {
    const { symbol, stopLoss, takeProfit } = record.order.payload;
    return { target: { clientOrderId, symbol, status: record.order.status, stopLoss: !!stopLoss, takeProfit: !!takeProfit } };
  }
  const action = record?.proposed.action;
  return action?.type === "set_stop"
    ? { target: { clientOrderId, symbol: action.symbol, status: null, stopLoss: true, takeProfit: false } }
    : {};
}

/** Looks up only what the mandate's rules need, so that the cost of a decision does not grow with the account's age. */
export function loadPastFacts(db: Database, query: PastQuery, action: Action): Promise<PastFacts> {
  if (action.type === "order") return loadOrderFacts(db, query, action);
  return action.type === "cancel" ? loadCancelTarget(db, query.account, action.requestId) : Promise.resolve({});
}

/** What `maxEntriesPerWeek` would count if an entry were proposed now. */
export async function countEntriesThisWeek(db: Database, account: string, now: string): Promise<number> {
  const entries = "account = ? AND sent_at > ? AND role = 'entry'";
  const sql = `SELECT (SELECT count(*) FROM orders WHERE ${entries}) - (
    SELECT count(*) FROM orders INDEXED BY orders_failed WHERE ${entries} AND status IN ('refused', 'not_placed')) AS n`;
  const week = [account, plusDays(now, -7)];
  return (await db.get<{ n: number }>(sql, [...week, ...week]))?.n ?? 0;
}
