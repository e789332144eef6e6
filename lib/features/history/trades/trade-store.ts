import type { Reader, SqlValue } from "@/db/database";
import { readHead } from "@/db/log";
import { rMultiple } from "@/lib/core/round-trip";
import type { RoundTrip, Trade, TradeFilter, TradeOrigin } from "@/lib/core/trade";

const TRADES_PER_PAGE = 2000;

interface Row {
  key: number;
  account: string;
  origin: TradeOrigin;
  decisionId: string | null;
  strategy: string | null;
  stop: string | null;
  knownSeq: number;
  body: string;
}

const CONDITIONS = {
  symbol: "t.symbol = ?",
  strategy: "t.strategy = ?",
  currency: "t.currency = ?",
  from: "t.closed_at >= ?",
  to: "t.closed_at < ?",
} as const;

/** The event that made a row known. Null while its import has not finished. */
const knownSeqOf = (row: string): string =>
  `CASE WHEN ${row}.import_id IS NULL THEN ${row}.seq ELSE (SELECT seq FROM history_imports WHERE id = ${row}.import_id) END`;

/** Of the rows `t` known for one trade, the latest stands. One without a body takes the trade back. Takes a `seq`, twice. */
export const STANDING_TRADE = `t.body IS NOT NULL AND ${knownSeqOf("t")} <= ? AND NOT EXISTS (
  SELECT 1 FROM trades later INDEXED BY trades_id
  WHERE later.account = t.account AND later.id = t.id AND later.key > t.key AND ${knownSeqOf("later")} <= ?)`;

/** The FROM and WHERE of a query over the trades `t` that pass a filter. */
export function matching(filter: TradeFilter): { sql: string; args: SqlValue[] } {
  const bySeq = filter.knownBySeq ?? Number.MAX_SAFE_INTEGER;
  const conditions = ["t.account = ?", STANDING_TRADE];
  const args: SqlValue[] = [filter.account, bySeq, bySeq];
  for (const [name, condition] of Object.entries(CONDITIONS)) {
    const value = filter[name as keyof typeof CONDITIONS];
    if (value === undefined) continue;
    conditions.push(condition);
    args.push(value);
  }
  if (filter.lossesOnly) conditions.push("t.loss = 1");
  return { sql: `FROM trades t WHERE ${conditions.join(" AND ")}`, args };
}

function tradeOf({ account, origin, decisionId, strategy, stop, knownSeq, body }: Row): Trade {
  const trade: Trade = Object.assign(JSON.parse(body) as RoundTrip, { account, origin, decisionId, knownSeq });
  if (strategy !== null) trade.strategy = strategy;
  trade.r ??= rMultiple(trade, stop);
  return trade;
}

function select(db: Reader, filter: TradeFilter, rest: string, restArgs: readonly SqlValue[]): Promise<Row[]> {
  const { sql, args } = matching(filter);
  const columns = `t.key, t.account, t.origin, t.decision_id AS decisionId, t.strategy, t.stop, t.body, ${knownSeqOf("t")} AS knownSeq`;
  return db.all<Row>(`SELECT ${columns} ${sql} ${rest}`, [...args, ...restArgs]);
}

/** In the order in which they closed. */
export async function listTrades(db: Reader, filter: TradeFilter): Promise<Trade[]> {
  const order = filter.newestFirst ? "DESC" : "ASC";
  return (await select(db, filter, `ORDER BY t.closed_at ${order}, t.key ${order} LIMIT ?`, [filter.limit ?? -1])).map(tradeOf);
}

/** Only what the newest trades made, oldest first: several times quicker than reading them whole. */
export async function listResults(db: Reader, filter: TradeFilter, limit: number): Promise<Pick<Trade, "net" | "currency">[]> {
  const { sql, args } = matching(filter);
  const rows = await db.all<Pick<Trade, "net" | "currency">>(
    `SELECT t.body ->> 'net' AS net, t.currency ${sql} ORDER BY t.closed_at DESC, t.key DESC LIMIT ?`,
    [...args, limit],
  );
  return rows.reverse();
}

/** The last event that wrote one of the account's trades, or made an import's visible. */
export async function latestTradeEvent(db: Reader, account: string): Promise<number> {
  const row = await db.get<{ seq: number }>(
    `SELECT max(coalesce((SELECT seq FROM trades WHERE key = (SELECT max(key) FROM trades INDEXED BY trades_closed WHERE account = ?)), 0),
                coalesce((SELECT max(seq) FROM history_imports WHERE account = ?), 0)) AS seq`,
    [account, account],
  );
  return row?.seq ?? 0;
}

export async function countTrades(db: Reader, filter: TradeFilter): Promise<number> {
  const { sql, args } = matching(filter);
  return (await db.get<{ n: number }>(`SELECT count(*) AS n ${sql}`, args))?.n ?? 0;
}

export async function findTrade(db: Reader, account: string, id: string, within?: TradeFilter): Promise<Trade | null> {
  const [row] = await select(db, { ...within, account }, "AND t.id = ? LIMIT 1", [id]);
  return row ? tradeOf(row) : null;
}

/** Oldest first, a page at a time, as they were known when the walk began. */
export async function* eachTrade(db: Reader, filter: TradeFilter): AsyncGenerator<Trade> {
  const knownBySeq = filter.knownBySeq ?? (await readHead(db)).seq;
  let from = filter.from ?? "";
  let afterKey = 0;
  for (let left = filter.limit ?? Number.POSITIVE_INFINITY; left > 0; left -= TRADES_PER_PAGE) {
    const rows = await select(
      db,
      { ...filter, knownBySeq, from },
      "AND (t.closed_at > ? OR t.key > ?) ORDER BY t.closed_at, t.key LIMIT ?",
      [from, afterKey, Math.min(left, TRADES_PER_PAGE)],
    );
    for (const row of rows) {
      const trade = tradeOf(row);
      from = trade.closedAt;
      afterKey = row.key;
      yield trade;
    }
    if (rows.length < TRADES_PER_PAGE) return;
  }
}

export { type ImportRecord, listImports } from "./fill-store";
export { loadHistory } from "./load-history";
