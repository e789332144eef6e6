import { recordOf } from "@/lib/core/records";
import type { Activity, VenueRead } from "@/lib/core/venue-read";
import type { ReadRequest } from "../common/venue";
import type { Change } from "./change";
import { lookUp } from "./order";

async function activityAfter({ db, account, board }: Change, cursor: string | null): Promise<Activity[]> {
  const seen = Number(cursor ?? 0);
  if (seen >= board.activitySeq) return [];
  // Another process may have pushed since the board was loaded. Its fills belong with its portfolio.
  const sql = "SELECT body FROM feed_activity WHERE account = ? AND seq > ? AND seq <= ? ORDER BY seq";
  return (await db.all<{ body: string }>(sql, [account, seen, board.activitySeq])).map(({ body }) => JSON.parse(body));
}

/** Answers with the last push, under that push's own dates, so that a feed that stops goes stale. */
export async function readFeed(change: Change, request: ReadRequest): Promise<VenueRead> {
  const { market, portfolio, book, quotes, instruments, activitySeq } = change.board;
  const items = await activityAfter(change, request.cursor);
  const ids = request.orders.map(({ clientOrderId }) => clientOrderId);
  const orders = await change.orders(ids);
  const found = new Map(orders.map((order) => [order.payload.clientOrderId, lookUp(order, change.now)]));
  const inPlay = [...items, ...(book?.orders ?? []), ...(book?.legs ?? []), ...orders.map(({ payload }) => payload)];
  const symbols = [...request.symbols, ...Object.keys(portfolio?.positions ?? {}), ...inPlay.map(({ symbol }) => symbol)];
  return {
    market,
    quotes: recordOf(symbols, (symbol) => quotes[symbol]),
    instruments: recordOf(symbols, (symbol) => instruments[symbol]),
    portfolio,
    activity: { items, cursor: activitySeq > 0 ? String(activitySeq) : null },
    book,
    lookups: recordOf(ids, (id) => found.get(id) ?? "not_found"),
  };
}
