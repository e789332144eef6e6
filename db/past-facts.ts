import { and, count, eq, gt, lt, lte, max, ne, or, sql } from "drizzle-orm";
import type { Action, OrderAction } from "@/lib/core/action";
import { decisionIdFor } from "@/lib/core/decision-id";
import { clientOrderIdOf } from "@/lib/core/order";
import { type Mandate, rulesWith } from "@/lib/core/rules";
import type { Rule } from "@/lib/core/rules/rule";
import type { AccountPast, PastFacts } from "@/lib/core/rules/types";
import type { IsoTime } from "@/lib/core/time";
import { actionOnTick } from "@/lib/core/world/ticks";
import { cutoffOf, type World } from "@/lib/core/world/world";
import type { Database } from "./database";
import { loadDecisionRecord } from "./decision-record";
import { ifGiven, indexedBy, prepared } from "./filters";
import { findEvents } from "./log";
import { latestJumpBack } from "./log-clock";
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
  or(gt(orders.seq, given("jumpSeq")), lte(orders.sentAt, given("credibleUntil"))),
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
const entriesWithout = (approval: typeof orders.approved | typeof orders.approvedTwice) =>
  prepared(({ orm }) =>
    orm
      .select({ notional: orders.notional })
      .from(orders)
      .where(and(SENT_SINCE, IS_ENTRY, SAME_SIDE, eq(approval, false))),
  );
const entriesApprovedLessThan = { 1: entriesWithout(orders.approved), 2: entriesWithout(orders.approvedTwice) };
const lastDuplicate = prepared(({ orm }) =>
  orm
    .select({ at: max(orders.sentAt) })
    .from(orders)
    .where(and(SENT_SINCE, SAME_SIDE, SAME_TERMS)),
);

/** With no decision to leave out, each of these counts reads only an index. */
async function countAllEntries(db: Database, account: string, since: IsoTime): Promise<number> {
  const entries = and(eq(orders.account, account), gt(orders.sentAt, since), IS_ENTRY);
  const failures = and(entries, sql`${orders.status} IN ${FAILED}`);
  const failed = await db.orm.select({ count: count() }).from(indexedBy(orders, "orders_failed")).where(failures).get();
  const sent = await db.orm.select({ count: count() }).from(orders).where(entries).get();
  return (sent?.count ?? 0) - (failed?.count ?? 0);
}

function pastOf(db: Database, { account, world, beforeSeq, decisionId }: PastQuery): AccountPast {
  const scope = { account, beforeSeq: beforeSeq ?? Number.MAX_SAFE_INTEGER, decisionId: decisionId ?? "" };
  let latest: ReturnType<typeof latestJumpBack> | undefined;
  /**
   * Orders that a clock dated ahead were sent before it was set back, so they leave a window when that moment does. But the
   * clock that went back may be the wrong one, so an order counts again once its date has come, unless that date was still in the
   * future when an operator confirmed the clock.
   */
  async function windowFrom(since: IsoTime) {
    latest ??= latestJumpBack(db, scope.beforeSeq);
    const jump = await latest;
    if (!jump || jump.time > since) return { ...scope, since, jumpSeq: 0, credibleUntil: since };
    const later = { account: null, afterSeq: jump.seq, lastSeq: scope.beforeSeq - 1, limit: 1 };
    const [confirmed] = jump.confirmedBy === null ? [] : await findEvents(db, { ...later, types: ["clock.confirmed"] });
    return { ...scope, since, jumpSeq: jump.seq, credibleUntil: confirmed?.body.time ?? cutoffOf(world) };
  }
  return {
    async countEntries(since) {
      const window = await windowFrom(since);
      if (decisionId === undefined && beforeSeq === undefined && window.jumpSeq === 0) return countAllEntries(db, account, since);
      return (await entryCount(db).get(window))?.count ?? 0;
    },
    async valuesApprovedLessThan(approvals, since, { symbol, side }) {
      return (await entriesApprovedLessThan[approvals](db).all({ ...(await windowFrom(since)), symbol, side })).flatMap(
        (row) => row.notional ?? [],
      );
    },
    async lastSentLike(since, order, qty) {
      const terms = { symbol: order.symbol, side: order.side, prices: pricesKey(order), askedSize: askedSizeOf(order), qty };
      return (await lastDuplicate(db).get({ ...(await windowFrom(since)), ...terms }))?.at ?? null;
    },
    async tradeSizes() {
      const closed = and(eq(closedTrades.account, account), ifGiven(lt, closedTrades.seq, beforeSeq));
      return (await db.orm.select({ size: closedTrades.size }).from(closedTrades).where(closed)).map((row) => row.size);
    },
  };
}

/** Each rule looks up only what the mandate needs, so that the cost of a decision does not grow with the account's age. */
async function loadFacts(
  db: Database,
  query: PastQuery,
  order: OrderAction | null,
  wanted: (rule: Rule) => unknown,
): Promise<PastFacts> {
  const past = pastOf(db, query);
  const facts: PastFacts = {};
  for (const { rule } of rulesWith("facts")) {
    if (wanted(rule)) Object.assign(facts, await rule.facts?.(past, query.world, query.mandate, order));
  }
  return facts;
}

async function loadCancelTarget(db: Database, account: string, requestId: string): Promise<PastFacts> {
  const id = decisionIdFor(account, requestId);
  const record = await loadDecisionRecord(db, id);
  const clientOrderId = clientOrderIdOf(id);
  const held = record?.hold?.status === "waiting" && record.judged.plan?.terms;
  if (held)
    return { target: { clientOrderId, symbol: held.symbol, status: null, stopLoss: false, takeProfit: false, held: true } };
  if (record?.order) {
    const { symbol, stopLoss, takeProfit } = record.order.payload;
    return { target: { clientOrderId, symbol, status: record.order.status, stopLoss: !!stopLoss, takeProfit: !!takeProfit } };
  }
  const action = record?.proposed.action;
  return action?.type === "set_stop"
    ? { target: { clientOrderId, symbol: action.symbol, status: null, stopLoss: true, takeProfit: false } }
    : {};
}

/** Where policy asks the rules about each action, beside `proposal`. An order can reach nearly every rule. */
const CHECKED_AT = { close: ["close", "reduction"], set_stop: ["setStop"], cancel: ["cancel"], no_trade: [] } as const;

export async function loadPastFacts(db: Database, query: PastQuery, action: Action): Promise<PastFacts> {
  if (action.type === "order") return loadFacts(db, query, actionOnTick(query.world, action), () => true);
  const facts = await loadFacts(db, query, null, (rule) => rule.proposal ?? CHECKED_AT[action.type].some((point) => rule[point]));
  return action.type === "cancel" ? { ...facts, ...(await loadCancelTarget(db, query.account, action.requestId)) } : facts;
}

export const loadCapacityFacts = (db: Database, query: PastQuery): Promise<PastFacts> =>
  loadFacts(db, query, null, (rule) => rule.orderSize ?? rule.positionSize ?? rule.withholds);

export const loadMeterFacts = (db: Database, query: PastQuery): Promise<PastFacts> =>
  loadFacts(db, query, null, (rule) => rule.meter);
