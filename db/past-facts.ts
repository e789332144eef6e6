import { and, count, eq, gt, lt, max, ne, or, sql } from "drizzle-orm";
import type { Action, ActionOf } from "@/lib/core/action";
import { dec, median, sum, text } from "@/lib/core/decimal";
import { decisionIdFor } from "@/lib/core/decision-id";
import { clientOrderIdOf } from "@/lib/core/order";
import { askedQtyOf } from "@/lib/core/policy/order";
import type { Mandate } from "@/lib/core/rules";
import type { PastFacts } from "@/lib/core/rules/types";
import { HOUR_MS, plusDays, plusSeconds, SECOND_MS, secondsBetween } from "@/lib/core/time";
import { cutoffOf, type World } from "@/lib/core/world/world";
import type { Database } from "./database";
import { loadDecisionRecord } from "./decision-record";
import { ifGiven, indexedBy, prepared } from "./filters";
import { closedTrades, orders } from "./schema";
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

const given = sql.placeholder;

// An order that the venue refused, or never had, cannot fill, so it uses up nothing. The index on these needs them as literals.
const FAILED = sql`('refused', 'not_placed')`;
const SENT_SINCE = and(
  eq(orders.account, given("account")),
  gt(orders.sentAt, given("since")),
  lt(orders.seq, given("beforeSeq")),
  ne(orders.decisionId, given("decisionId")),
  sql`coalesce(${orders.status}, '') NOT IN ${FAILED}`,
);
const IS_ENTRY = eq(orders.role, "entry");
const SAME_SIDE = and(eq(orders.symbol, given("symbol")), eq(orders.side, given("side")));
// The same size is the size that was asked for, or the one that a resize sent.
const SAME_TERMS = and(
  eq(orders.prices, given("prices")),
  or(eq(orders.askedSize, given("askedSize")), eq(orders.qty, given("qty"))),
);

const entryCount = prepared(({ orm }) => orm.select({ count: count() }).from(orders).where(and(SENT_SINCE, IS_ENTRY)));
const unapprovedEntries = prepared(({ orm }) =>
  orm
    .select({ notional: orders.notional })
    .from(orders)
    .where(and(SENT_SINCE, IS_ENTRY, SAME_SIDE, eq(orders.approved, false))),
);
const lastDuplicate = prepared(({ orm }) =>
  orm
    .select({ at: max(orders.sentAt) })
    .from(orders)
    .where(and(SENT_SINCE, SAME_SIDE, SAME_TERMS)),
);

export async function loadTradeFacts(db: Database, { account, mandate, world, beforeSeq }: PastQuery): Promise<PastFacts> {
  if (!mandate.maxSizeAfterLosses || world.portfolio.losingStreak < mandate.maxSizeAfterLosses.losses) return {};
  const closed = and(eq(closedTrades.account, account), ifGiven(lt, closedTrades.seq, beforeSeq));
  const rows = await db.orm.select({ size: closedTrades.size }).from(closedTrades).where(closed);
  const size = median(rows.map((row) => dec(row.size)));
  return size ? { medianTradeSize: text(size) } : {};
}

async function loadOrderFacts(db: Database, query: PastQuery, order: ActionOf<"order">): Promise<PastFacts> {
  const { mandate, world } = query;
  const now = cutoffOf(world);
  const { account, beforeSeq = Number.MAX_SAFE_INTEGER, decisionId = "" } = query;
  const scope = { account, beforeSeq, decisionId, symbol: order.symbol, side: order.side };
  const facts = await loadTradeFacts(db, query);

  if (mandate.maxEntriesPerWeek !== undefined) {
    facts.entriesThisWeek = (await entryCount(db).get({ ...scope, since: plusDays(now, -7) }))?.count ?? 0;
  }
  if (mandate.approvalNotional !== undefined) {
    const rows = await unapprovedEntries(db).all({ ...scope, since: plusSeconds(now, -HOUR_MS / SECOND_MS) });
    facts.unapprovedNotional = text(sum(rows.flatMap((row) => row.notional ?? [])));
  }
  if (mandate.duplicateWindowSeconds !== undefined) {
    const qty = askedQtyOf(world, order);
    const terms = { prices: pricesKey(order), askedSize: askedSizeOf(order), qty: qty && text(qty) };
    const row = await lastDuplicate(db).get({ ...scope, ...terms, since: plusSeconds(now, -mandate.duplicateWindowSeconds) });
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
  const entries = and(eq(orders.account, account), gt(orders.sentAt, plusDays(now, -7)), IS_ENTRY);
  const failures = and(entries, sql`${orders.status} IN ${FAILED}`);
  // Each count reads only an index.
  const failed = await db.orm.select({ count: count() }).from(indexedBy(orders, "orders_failed")).where(failures).get();
  const sent = await db.orm.select({ count: count() }).from(orders).where(entries).get();
  return (sent?.count ?? 0) - (failed?.count ?? 0);
}
