import { and, eq, gt, gte, ne, notInArray, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { type DecisionRecord, loadDecisionRecord } from "@/db/decision-record";
import { prepared } from "@/db/filters";
import { decisions, orders, unrecordedOrders } from "@/db/schema";
import type { Action } from "@/lib/core/action";
import { dec } from "@/lib/core/decimal";
import { decisionIdFor } from "@/lib/core/decision-id";
import { hashOf } from "@/lib/core/hash";
import { isOpen } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { secondsBetween } from "@/lib/core/time";
import type { Gate } from "../gate";

/** How long after an order has ended the same terms still count as a retry of it. */
export const RETRY_WINDOW_SECONDS = 120;

const usedId = prepared(({ orm }) => {
  const id = sql.placeholder("id");
  const unrecorded = orm
    .select({ id: unrecordedOrders.decisionId })
    .from(unrecordedOrders)
    .where(eq(unrecordedOrders.decisionId, id));
  return orm.select({ id: decisions.id }).from(decisions).where(eq(decisions.id, id)).unionAll(unrecorded);
});

/** Attempts are numbered from 1 without gaps, so the last is found in a few lookups however many there are. */
async function lastAttempt(exists: (attempt: number) => Promise<boolean>): Promise<number> {
  let [known, absent] = [0, 1];
  while (await exists(absent)) [known, absent] = [absent, absent * 2];
  while (absent - known > 1) {
    const middle = Math.floor((known + absent) / 2);
    if (await exists(middle)) known = middle;
    else absent = middle;
  }
  return known;
}

/** After a trade the other way, the same terms are a new idea. */
async function wasReversed(gate: Gate, decisionId: string): Promise<boolean> {
  const later = alias(orders, "later");
  const isReversal = and(gt(later.seq, orders.seq), eq(later.symbol, orders.symbol), ne(later.side, orders.side));
  const rows = await gate.store.db.orm
    .select({ seq: later.seq })
    .from(orders)
    .innerJoin(later, and(eq(later.account, orders.account), gte(later.sentAt, orders.sentAt)))
    .where(and(eq(orders.decisionId, decisionId), isReversal, notInArray(later.status, ["refused", "not_placed"])))
    .limit(1);
  return rows.length > 0;
}

async function isRetryOf(gate: Gate, state: AccountState, { proposed, hold, order, events }: DecisionRecord): Promise<boolean> {
  const now = gate.now();
  if (hold?.status === "waiting") return now < hold.expiresAt;
  if (order && isOpen(order.status)) return true;

  const { duplicateWindowSeconds = 0, approvalTtlSeconds } = state.mandate.rules;
  // Whoever waits for a person asks again at long intervals.
  const window = Math.max(RETRY_WINDOW_SECONDS, duplicateWindowSeconds, hold ? approvalTtlSeconds : 0);
  const lastNews = events.findLast(({ type }) => type === "hold.ended" || type.startsWith("order."));
  if (!lastNews || secondsBetween(lastNews.body.time, now) >= window) return false;
  if (!order) return hold?.status === "declined";
  if (order.status === "not_placed") return true;
  if (dec(order.filledQty).eq(0) && order.status !== "filled") return false;

  // The record must never stand between an agent and the way out of a position that it still has.
  const { action, decisionId } = proposed;
  const unexplained = state.agreement.status === "mismatch" ? state.agreement.excess : {};
  if (action.type === "close" && action.qty === undefined)
    return !(action.symbol in state.ledger.positions || action.symbol in unexplained);
  return !(await wasReversed(gate, decisionId));
}

/**
 * A request id for an agent that gives none. It depends only on the terms and the record, so a retry gets the id of
 * the first try through any race or restart, and the one path answers it from the record.
 */
export async function requestForTerms(gate: Gate, state: AccountState, agent: string, action: Action): Promise<string> {
  const { db } = gate.store;
  const terms = hashOf({ agent, action }).slice(0, 16);
  const requestId = (attempt: number): string => `terms-${terms}-${attempt}`;
  const decisionId = (attempt: number): string => decisionIdFor(state.config.id, requestId(attempt));
  const last = await lastAttempt(async (attempt) => !!(await usedId(db).get({ id: decisionId(attempt) })));
  const earlier = last > 0 ? await loadDecisionRecord(db, decisionId(last)) : null;
  return requestId(earlier && (await isRetryOf(gate, state, earlier)) ? last : last + 1);
}
