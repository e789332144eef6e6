import { sql } from "drizzle-orm";
import { z } from "zod";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { breaks, type TimelineRow, timeline } from "@/db/schema";
import { KEYS_PER_EVENT } from "@/db/views/trades";
import type { Actor } from "@/lib/core/actor";
import { explainBreak } from "@/lib/core/state/break-wording";
import { isCurrentTrade, tradesByKey } from "@/lib/features/history";
import { DEFAULT_PAGE_SIZE, type ListFilter, listFilterSchema } from "./filter";
import { accountRows, findNewest, type Source } from "./find-newest";
import { type Page, type Position, pageOf, spanLeft } from "./position";
import { readRows, seesPeople } from "./read-items";
import type { BreakRecord, FillRecord, TradeRecord } from "./record-shapes";
import { accountSpansOf, labelsOf, type OwnedSpan } from "./scope";

// The lists of fills, trades and breaks. They take a timeline's scope, order and cursor, and give figures in place of words.

async function findKeys(db: Reader, source: Source, spans: readonly OwnedSpan[], filter: ListFilter): Promise<Page<number>> {
  const { limit = DEFAULT_PAGE_SIZE } = filter;
  const { items, nextCursor } = pageOf(await findNewest(db, source, spans, spanLeft(filter), limit + 1), limit);
  return { items: items.map(({ key }) => key), nextCursor };
}

const inOrderOf = <Row extends { seq: number }>(seqs: readonly number[], rows: readonly Row[]): Row[] =>
  rows.toSorted((a, b) => seqs.indexOf(a.seq) - seqs.indexOf(b.seq));

type FillRow = Extract<TimelineRow, { facts: { price: string } }> & { account: string; symbol: string };

export async function listFills(db: Reader, actor: Actor, filter: ListFilter): Promise<Page<FillRecord>> {
  const spans = await accountSpansOf(db, actor, filter);
  const { items: seqs, nextCursor } = await findKeys(db, accountRows(["fill", "stop_out"]), spans, filter);
  const rows = inOrderOf(seqs, (await readRows(db, seqs)) as FillRow[]);
  const labelOf = await labelsOf(
    db,
    rows.map(({ account }) => account),
  );
  const items = rows.map(({ seq, at, account, type, symbol, decisionId, facts }): FillRecord => {
    const { id, side, qty, price, fee, feeInAsset = null, feeIn = null, feeEstimated = false, history = false, trade } = facts;
    return {
      ...{ id, seq, at, account, ...labelOf(account), type, symbol, side, qty, price, fee, feeInAsset, feeIn, feeEstimated },
      ...{ history, decisionId, tradeId: trade?.id ?? null, net: trade?.net ?? null },
    };
  });
  return { items, nextCursor };
}

const TRADES: Source = {
  table: "trades",
  index: "trades_closed",
  owner: "account",
  at: "closed_at",
  key: "key",
  where: isCurrentTrade(),
};

const asTradeKey = ({ at, key }: Position): Position => ({ at, key: Math.max(0, key) * KEYS_PER_EVENT });

export async function listClosedTrades(db: Reader, actor: Actor, filter: ListFilter): Promise<Page<TradeRecord>> {
  const spans = (await accountSpansOf(db, actor, filter)).map(({ owner, from, to }) => ({
    owner,
    from: asTradeKey(from),
    to: asTradeKey(to),
  }));
  const { items: keys, nextCursor } = await findKeys(db, TRADES, spans, filter);
  const found = await tradesByKey(db, keys);
  const trades = keys.flatMap((key) => found.get(key) ?? []);
  const labelOf = await labelsOf(
    db,
    trades.map(({ account }) => account),
  );
  const items = trades.map((trade): TradeRecord => {
    const { id, account, origin, symbol, direction, openedAt, closedAt, peakQty, entryPrice, exitPrice, size, currency, net } =
      trade;
    const { charges = null, feeEstimated = false, otherFees = {}, r, strategy = null, decisionId } = trade;
    return {
      ...{ id, account, evidence: labelOf(account).evidence, currency, origin, symbol, direction, openedAt, closedAt },
      ...{ peakQty, entryPrice, exitPrice, size, net, charges, feeEstimated, otherFees, r, strategy, decisionId },
    };
  });
  return { items, nextCursor };
}

export const breakFilterSchema = listFilterSchema.extend({ status: z.enum(["open", "acknowledged"]).optional() });

export async function listBreaks(
  db: Reader,
  actor: Actor,
  filter: z.output<typeof breakFilterSchema>,
): Promise<Page<BreakRecord>> {
  const statuses = filter.status ? [filter.status] : ["open", "acknowledged"];
  const where = sql`EXISTS (SELECT 1 FROM ${breaks} WHERE ${breaks.seq} = ${timeline.seq} AND ${among(breaks.status, statuses)})`;
  const spans = await accountSpansOf(db, actor, filter);
  const { items: seqs, nextCursor } = await findKeys(db, { ...accountRows(["break"]), where }, spans, filter);
  const rows = inOrderOf(seqs, await db.orm.select().from(breaks).where(among(breaks.seq, seqs)));
  const labelOf = await labelsOf(
    db,
    rows.map(({ account }) => account),
  );
  const items = rows.map((row) => ({
    ...row,
    ...labelOf(row.account),
    symbol: row.symbol || null,
    summary: explainBreak(row),
    ...(!seesPeople(actor) && { acknowledgedBy: null, note: null }),
  }));
  return { items, nextCursor };
}
