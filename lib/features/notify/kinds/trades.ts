import { and, desc, eq, inArray, isNotNull, isNull, lt, or, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { build, type Database } from "@/db/database";
import { historyImports, trades } from "@/db/schema";
import type { LogEvent } from "@/lib/core/events/events";
import type { RoundTrip } from "@/lib/core/trade";
import type { KindRules, Wording } from "./kind";

export const TRADES_CARRIED = 100;

const closedTradesTitle = (count: number): string => (count === 1 ? "A trade has closed" : `${count} trades have closed`);

function wordTrades(account: string | null, newest: RoundTrip[], count: number): Wording | null {
  if (newest.length === 0) return null;
  const lines = newest.map((trade) => `${trade.symbol} ${trade.direction}: net ${trade.net} ${trade.currency}.`);
  return {
    title: closedTradesTitle(count),
    lines,
    count,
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

export const TRADE_KINDS = {
  trade: {
    label: "Closed trades",
    many: closedTradesTitle,
    isPlainList: true,
    events: ["fill.booked", "trade.reported", "history.imported"],
    word: (events, db) => Promise.all(events.map((event) => wordClosedTrades(event, db))),
  },
} satisfies KindRules;
