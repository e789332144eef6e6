import { and, asc, desc, eq, gt, gte, isNotNull, isNull, lt, lte, max, or, type Placeholder, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Reader } from "@/db/database";
import { among, columnsOf, ifGiven, indexedBy, placeholders, prepared } from "@/db/filters";
import { readHead } from "@/db/log";
import { historyImports, trades } from "@/db/schema";
import { rMultiple } from "@/lib/core/round-trip";
import type { RoundTrip, Trade, TradeFilter } from "@/lib/core/trade";

const TRADES_PER_PAGE = 2000;

const later = alias(trades, "later");

/** The event that made a row known. Null while its import has not finished. */
const knownSeqOf = (row: typeof trades | typeof later): SQL<number> => sql`CASE WHEN ${isNull(row.importId)} THEN ${row.seq}
  ELSE (SELECT ${historyImports.seq} FROM ${historyImports} WHERE ${eq(historyImports.id, row.importId)}) END`;

/** Of the rows known for one trade, only the latest counts. One without a body withdraws the trade. */
export function isCurrentTrade(knownBySeq: number | Placeholder = Number.MAX_SAFE_INTEGER): SQL {
  const replaces = and(
    eq(later.account, trades.account),
    eq(later.id, trades.id),
    gt(later.key, trades.key),
    lte(knownSeqOf(later), knownBySeq),
  );
  return sql`${isNotNull(trades.body)} AND ${lte(knownSeqOf(trades), knownBySeq)}
    AND NOT EXISTS (SELECT 1 FROM ${trades} ${later} INDEXED BY trades_id WHERE ${replaces})`;
}

type TradeConditions = { [Key in keyof TradeFilter]: TradeFilter[Key] | Placeholder };

export const tradesMatching = (filter: TradeConditions): SQL | undefined =>
  and(
    eq(trades.account, filter.account),
    isCurrentTrade(filter.knownBySeq),
    ifGiven(eq, trades.symbol, filter.symbol),
    ifGiven(eq, trades.strategy, filter.strategy),
    ifGiven(eq, trades.currency, filter.currency),
    ifGiven(gte, trades.closedAt, filter.from),
    ifGiven(lt, trades.closedAt, filter.to),
    filter.lossesOnly ? eq(trades.loss, 1) : undefined,
  );

const selectRows = (db: Reader) =>
  db.orm
    .select({
      ...columnsOf(trades, "key", "account", "origin", "decisionId", "strategy", "stop"),
      knownSeq: knownSeqOf(trades),
      body: sql<string>`${trades.body}`,
    })
    .from(trades);

const selectTrades = (db: Reader, filter: TradeConditions, also?: SQL) => selectRows(db).where(and(tradesMatching(filter), also));

function tradeOf(row: Awaited<ReturnType<typeof selectTrades>>[number]): Trade {
  const { account, origin, decisionId, strategy, stop, knownSeq, body } = row;
  const trade: Trade = Object.assign(JSON.parse(body) as RoundTrip, { account, origin, decisionId, knownSeq });
  if (strategy !== null) trade.strategy = strategy;
  trade.r ??= rMultiple(trade, stop);
  return trade;
}

/** In the order in which they closed. */
export async function listTrades(db: Reader, filter: TradeFilter): Promise<Trade[]> {
  const direction = filter.newestFirst ? desc : asc;
  const query = selectTrades(db, filter).orderBy(direction(trades.closedAt), direction(trades.key));
  return (await query.limit(filter.limit ?? -1)).map(tradeOf);
}

/** The trades of these rows, which `isCurrentTrade` has chosen, by key. */
export const tradesByKey = async (db: Reader, keys: readonly number[]): Promise<Map<number, Trade>> =>
  new Map((await selectRows(db).where(among(trades.key, keys))).map((row) => [row.key, tradeOf(row)]));

const latestLosses = prepared((db) => {
  const filter = { ...placeholders("account", "symbol", "to", "knownBySeq"), lossesOnly: true };
  return selectTrades(db, filter).orderBy(desc(trades.closedAt), desc(trades.key)).limit(sql.placeholder("limit"));
});

/** Newest first. Every allowed order asks for these, so the query is prepared. */
export const listLosses = async (
  db: Reader,
  filter: Required<Pick<TradeFilter, "account" | "symbol" | "to" | "knownBySeq" | "limit">>,
): Promise<Trade[]> => (await latestLosses(db).all(filter)).map(tradeOf);

/** Only what the newest trades made, oldest first: several times quicker than reading them whole. */
export async function listResults(db: Reader, filter: TradeFilter, limit: number): Promise<Pick<Trade, "net" | "currency">[]> {
  const rows = await db.orm
    .select({ net: sql<Trade["net"]>`${trades.body} ->> 'net'`, currency: sql<string>`${trades.currency}` })
    .from(trades)
    .where(tradesMatching(filter))
    .orderBy(desc(trades.closedAt), desc(trades.key))
    .limit(limit);
  return rows.reverse();
}

const latestSeqs = prepared(({ orm }) => {
  const { account } = placeholders("account");
  const byAccount = indexedBy(trades, "trades_closed");
  const lastKey = orm
    .select({ key: max(trades.key) })
    .from(byAccount)
    .where(eq(trades.account, account));
  return orm
    .select({ seq: max(historyImports.seq) })
    .from(historyImports)
    .where(eq(historyImports.account, account))
    .unionAll(orm.select({ seq: trades.seq }).from(trades).where(eq(trades.key, lastKey)));
});

/** The last event that wrote one of the account's trades, or made an import's visible. Every recall of outcomes asks. */
export const latestTradeEvent = async (db: Reader, account: string): Promise<number> =>
  Math.max(...(await latestSeqs(db).all({ account })).map(({ seq }) => seq ?? 0));

export const countTrades = (db: Reader, filter: TradeFilter): Promise<number> => db.orm.$count(trades, tradesMatching(filter));

/** A proposal can name trades in `usedMemory`, so the query is prepared. */
const tradeById = prepared((db) =>
  selectTrades(db, placeholders("account", "knownBySeq"), eq(trades.id, sql.placeholder("id"))).limit(1),
);

export async function findTrade(
  db: Reader,
  account: string,
  id: string,
  knownBySeq = Number.MAX_SAFE_INTEGER,
): Promise<Trade | null> {
  const [row] = await tradeById(db).all({ account, id, knownBySeq });
  return row ? tradeOf(row) : null;
}

/** Oldest first, a page at a time, as they were known when reading began. */
export async function* eachTrade(db: Reader, filter: TradeFilter): AsyncGenerator<Trade> {
  const knownBySeq = filter.knownBySeq ?? (await readHead(db)).seq;
  let from = filter.from ?? "";
  let afterKey = 0;
  for (let left = filter.limit ?? Number.POSITIVE_INFINITY; left > 0; left -= TRADES_PER_PAGE) {
    const rows = await selectTrades(db, { ...filter, knownBySeq, from }, or(gt(trades.closedAt, from), gt(trades.key, afterKey)))
      .orderBy(trades.closedAt, trades.key)
      .limit(Math.min(left, TRADES_PER_PAGE));
    for (const row of rows) {
      const trade = tradeOf(row);
      from = trade.closedAt;
      afterKey = row.key;
      yield trade;
    }
    if (rows.length < TRADES_PER_PAGE) return;
  }
}
