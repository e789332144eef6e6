import { and, desc, eq, inArray, isNotNull, isNull, lt, or, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { build, type Database } from "@/db/database";
import { loadDecisionRecord } from "@/db/decision-record";
import { findEvents } from "@/db/log";
import { historyImports, trades } from "@/db/schema";
import type { BodyOf, EventType, LogEvent } from "@/lib/core/events/events";
import { RULES } from "@/lib/core/rules";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { RoundTrip } from "@/lib/core/trade";

const STEADY_SECONDS = 1800;
/** These bound the look back. Past them, the worst is one notice too many. */
const EVENTS_SEARCHED = 50_000;
const CHANGES_READ = 200;

const TRADES_CARRIED = 100;
const TRADES_WORDED = 8;

/** A trade's figures, without anything that its author wrote about it. */
type NoticeTrade = Pick<
  RoundTrip,
  "id" | "symbol" | "direction" | "openedAt" | "closedAt" | "peakQty" | "entryPrice" | "exitPrice" | "net" | "currency"
>;

function wordTrades(account: string | null, newest: RoundTrip[], count: number): Wording | null {
  if (newest.length === 0) return null;
  const lines = newest
    .slice(0, TRADES_WORDED)
    .map((trade) => `${trade.symbol} ${trade.direction}: net ${trade.net} ${trade.currency}.`);
  if (count > lines.length) lines.push(`And ${count - lines.length} more.`);
  return {
    title: count === 1 ? "A trade has closed" : `${count} trades have closed`,
    text: lines.join("\n"),
    path: `/history/${account}/trades`,
    trades: newest.map(({ id, symbol, direction, openedAt, closedAt, peakQty, entryPrice, exitPrice, net, currency }) => ({
      ...{ id, symbol, direction, openedAt, closedAt },
      ...{ peakQty, entryPrice, exitPrice, net, currency },
    })),
  };
}

/** A sync is one notice, however many trades it closed. A file that someone imported by hand sends none. */
async function wordClosedTrades(event: LogEvent, db: Database): Promise<Wording | null> {
  if (event.type === "fill.booked" || event.type === "trade.reported") {
    return wordTrades(event.account, event.body.trade ? [event.body.trade] : [], 1);
  }
  if (event.type !== "history.imported" || event.body.origin !== "sync" || event.body.newTrades === 0) return null;
  const earlier = alias(trades, "earlier");
  const isFinished = or(
    isNull(earlier.importId),
    inArray(earlier.importId, build.select({ id: historyImports.id }).from(historyImports)),
  );
  const restates = and(eq(earlier.account, trades.account), eq(earlier.id, trades.id), lt(earlier.key, trades.key), isFinished);
  const isNew = sql`NOT EXISTS (SELECT 1 FROM ${trades} ${earlier} INDEXED BY trades_id WHERE ${restates})`;
  const rows = await db.orm
    .select({ body: sql<string>`${trades.body}` })
    .from(trades)
    .where(and(eq(trades.account, event.account ?? ""), eq(trades.importId, event.body.importId), isNotNull(trades.body), isNew))
    .orderBy(desc(trades.closedAt), desc(trades.key))
    .limit(Math.min(event.body.newTrades, TRADES_CARRIED));
  const newest = rows.map(({ body }) => JSON.parse(body) as RoundTrip);
  return wordTrades(event.account, newest, event.body.newTrades);
}

const alarmsIn = ({ problems, market }: BodyOf<"feed.changed">): string[] =>
  market === "closed" ? [] : problems.map(({ code, symbol }) => `${code} ${symbol ?? ""}`);

/** Whether something fails now that has not failed in the last half hour, so that a flapping feed is reported once. */
async function hasNewFeedProblem(db: Database, { seq, account, body }: LogEvent<"feed.changed">): Promise<boolean> {
  const fresh = new Set(alarmsIn(body));
  if (fresh.size === 0 || account === null) return false;
  const steadySince = plusSeconds(body.time, -STEADY_SECONDS);
  const searched = { account, afterSeq: seq - EVENTS_SEARCHED, lastSeq: seq - 1, newestFirst: true, limit: CHANGES_READ };
  for (const { body: earlier } of await findEvents(db, { ...searched, types: ["feed.changed"] })) {
    for (const alarm of alarmsIn(earlier)) fresh.delete(alarm);
    // This one was in force when the half hour began.
    if (fresh.size === 0 || earlier.time <= steadySince) break;
  }
  return fresh.size > 0;
}

/** What is sent to a webhook. It never carries a rationale or any other text of a model's. */
export interface WebhookNotice {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  kind: NoticeKind | "test";
  at: IsoTime;
  account: string | null;
  title: string;
  text: string;
  url: string;
  /** For the kind `trade`, newest first. */
  trades?: NoticeTrade[];
}

type Wording = Pick<WebhookNotice, "title" | "text" | "trades"> & { path: string };

interface KindRule {
  label: string;
  events: EventType[];
  word(event: LogEvent, db: Database): Promise<Wording | null>;
}

function kind<Type extends EventType>(
  label: string,
  event: Type,
  word: (event: LogEvent<Type>, db: Database) => Wording | null | Promise<Wording | null>,
): KindRule {
  return { label, events: [event], word: async (logged, db) => word(logged as LogEvent & LogEvent<Type>, db) };
}

const BREAK_TITLES = {
  position_mismatch: "A position differs from the venue's",
  late_order: "An order turned up late",
  unprotected: "A position has no stop",
} as const;

export const NOTICE_KINDS = {
  hold: kind("Held orders", "hold.opened", async ({ body }, db) => {
    const record = await loadDecisionRecord(db, body.decisionId);
    const terms = record?.judged.plan?.terms;
    if (!terms || record.hold?.status !== "waiting") return null;
    return {
      title: "An order needs approval",
      text: `${record.proposed.agent} asks to ${terms.side} ${terms.qty} ${terms.symbol}. It expires at ${body.expiresAt}.`,
      path: `/approvals/${body.decisionId}`,
    };
  }),
  latch: kind("Latched limits", "limit.latched", ({ body, account }) => ({
    title: "A loss limit has latched",
    text: `${RULES[body.code].label}: ${body.loss} against a limit of ${body.limit}. New entries are rejected.`,
    path: `/accounts/${account}`,
  })),
  break: kind("Breaks", "break.recorded", ({ body, account }) =>
    // Pruning a ghost is a repair, and a repair alerts nobody.
    body.kind === "ghost_entry"
      ? null
      : {
          title: BREAK_TITLES[body.kind],
          text: `${body.symbol}: ours is ${body.ours ?? "none"}, the venue's is ${body.theirs ?? "none"}.`,
          path: `/reconciliation?account=${account}`,
        },
  ),
  unknown_order: kind("Unknown orders", "order.moved", ({ body: { order, move }, account }) =>
    order.status === "unknown" && move !== null
      ? {
          title: "An order's outcome is unknown",
          text: `The venue has not confirmed the order to ${order.payload.side} ${order.payload.qty} ${order.payload.symbol}.`,
          path: `/reconciliation?account=${account}`,
        }
      : null,
  ),
  dead_feed: kind("Dead feeds", "feed.changed", async (event, db) => {
    if (!(await hasNewFeedProblem(db, event))) return null;
    return {
      title: "A feed has stopped",
      text: event.body.problems.map(({ code, symbol }) => `${RULES[code].label}${symbol ? ` (${symbol})` : ""}`).join(", "),
      path: `/accounts/${event.account}`,
    };
  }),
  trade: {
    label: "Closed trades",
    events: ["fill.booked", "trade.reported", "history.imported"],
    word: wordClosedTrades,
  } as KindRule,
} satisfies Record<string, KindRule>;

export type NoticeKind = keyof typeof NOTICE_KINDS;
export const NOTICE_KIND_NAMES = Object.keys(NOTICE_KINDS) as NoticeKind[];

const MAX_TEXT_LENGTH = 900;

export async function noticeOf(
  db: Database,
  event: LogEvent,
  kinds: NoticeKind[],
  publicUrl: string,
): Promise<WebhookNotice | null> {
  const name = kinds.find((each) => NOTICE_KINDS[each].events.includes(event.type));
  const wording = name && (await NOTICE_KINDS[name].word(event, db));
  if (!name || !wording) return null;
  return {
    id: `event-${event.seq}`,
    kind: name,
    at: event.body.time,
    account: event.account,
    title: wording.title,
    text: wording.text.slice(0, MAX_TEXT_LENGTH),
    url: publicUrl + wording.path,
    trades: wording.trades,
  };
}
