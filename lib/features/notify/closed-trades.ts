import type { Database } from "@/db/database";
import type { LogEvent } from "@/lib/core/events/events";
import type { RoundTrip } from "@/lib/core/trade";

const TRADES_CARRIED = 100;
const TRADES_WORDED = 8;

/** A trade's figures, without anything that its author wrote about it. */
export type ClosedTrade = Pick<
  RoundTrip,
  "id" | "symbol" | "direction" | "openedAt" | "closedAt" | "peakQty" | "entryPrice" | "exitPrice" | "net" | "currency"
>;

export interface TradeNews {
  title: string;
  text: string;
  path: string;
  trades: ClosedTrade[];
}

function newsOf(account: string | null, newest: RoundTrip[], count: number): TradeNews | null {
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

/** A sync is one notice, however many trades it closed. A file that someone imported by hand is no news to them. */
export async function closedTradeNews(event: LogEvent, db: Database): Promise<TradeNews | null> {
  if (event.type === "fill.booked" || event.type === "trade.reported") {
    return newsOf(event.account, event.body.trade ? [event.body.trade] : [], 1);
  }
  if (event.type !== "history.imported" || event.body.origin !== "sync" || event.body.newTrades === 0) return null;
  const rows = await db.all<{ body: string }>(
    `SELECT body FROM trades t WHERE account = ? AND import_id = ? AND body IS NOT NULL AND NOT EXISTS (
       SELECT 1 FROM trades earlier INDEXED BY trades_id WHERE earlier.account = t.account AND earlier.id = t.id AND earlier.key < t.key
       AND (earlier.import_id IS NULL OR earlier.import_id IN (SELECT id FROM history_imports)))
     ORDER BY closed_at DESC, key DESC LIMIT ?`,
    [event.account, event.body.importId, Math.min(event.body.newTrades, TRADES_CARRIED)],
  );
  return newsOf(
    event.account,
    rows.map(({ body }) => JSON.parse(body) as RoundTrip),
    event.body.newTrades,
  );
}
