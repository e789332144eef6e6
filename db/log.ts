import { and, asc, desc, eq, gt, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Envelope, EventType, LogEvent } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import type { IsoTime } from "@/lib/core/time";
import type { Reader, Statement } from "./database";
import { decodeEvent, type EventRow } from "./decode";
import { among, ifGiven } from "./filters";
import { events } from "./schema";

export type Head = Pick<Envelope, "seq" | "at" | "hash">;

/** An event without its body. */
export type EventHeader = Envelope & { type: string };

/** A row with the index column that is derived from its body. */
export type IndexedRow = EventRow & { decisionId: string | null };

/** Only `seqs`, `account`, `decisionIds` and a range of `seq` use an index. Give one of them, or the whole log is read. */
export interface EventFilter<Type extends EventType = EventType> {
  seqs?: readonly number[];
  /** Null for the events of no account. */
  account?: string | null;
  decisionIds?: readonly string[];
  afterSeq?: number;
  /** Included. */
  lastSeq?: number;
  types?: readonly Type[];
  accounts?: readonly string[];
  /** On `at`, or on the event's own time, which differs after a clock was wrong. `from` is included, and `to` is not. */
  from?: IsoTime;
  to?: IsoTime;
  prev?: string;
  /** The log's own order is the default. */
  newestFirst?: boolean;
  limit?: number;
  offset?: number;
}

/** A replayed event's own time is that of the history that it plays. A damaged body has none. */
const OWN_TIME = sql`CASE
  WHEN ${events.account} IN (SELECT id FROM accounts WHERE evidence = 'replay') THEN NULL
  WHEN json_valid(${events.body}) THEN ${events.body} ->> 'time' END`;

function withinPeriod(from?: IsoTime, to?: IsoTime): SQL | undefined {
  const holds = (time: SQL): SQL | undefined =>
    and(from ? sql`${time} >= ${from}` : undefined, to ? sql`${time} < ${to}` : undefined);
  return or(holds(sql`${events.at}`), holds(OWN_TIME));
}

/** Gives bare lists of values, since Drizzle takes longer to map a row than SQLite takes to read it. */
function selectEvents(db: Reader, columns: Record<string, SQLiteColumn | SQL>, filter: EventFilter): Promise<unknown[][]> {
  const { seqs, account, decisionIds, afterSeq, lastSeq, types, accounts, from, to, prev } = filter;
  const where = and(
    seqs && among(events.seq, seqs),
    account === null ? isNull(events.account) : ifGiven(eq, events.account, account),
    decisionIds && among(events.decisionId, decisionIds),
    ifGiven(gt, events.seq, afterSeq),
    ifGiven(lte, events.seq, lastSeq),
    types && among(events.type, types),
    // The plus keeps SQLite off the index, which would sort all of the accounts' events for every page.
    accounts && among(sql`+${events.account}`, accounts),
    withinPeriod(from, to),
    ifGiven(eq, events.prev, prev),
  );
  return db.orm
    .select(columns)
    .from(events)
    .where(where)
    .orderBy((filter.newestFirst ? desc : asc)(events.seq))
    .limit(filter.limit ?? Number.MAX_SAFE_INTEGER)
    .offset(filter.offset ?? 0)
    .values();
}

export async function findEventHeaders(db: Reader, filter: EventFilter): Promise<EventHeader[]> {
  const { seq, at, type, account, prev, hash } = events;
  const rows = await selectEvents(db, { seq, at, type, account, prev, hash }, filter);
  return rows.map(([seq, at, type, account, prev, hash]) => ({ seq, at, type, account, prev, hash }) as EventHeader);
}

export const readEventHeader = async (db: Reader, seq: number): Promise<EventHeader | undefined> =>
  (await findEventHeaders(db, { afterSeq: seq - 1, lastSeq: seq }))[0];

// libSQL aborts the process when it reads text that is not UTF-8, so text that may be damaged is read as bytes.
const ROW_COLUMNS = Object.fromEntries([
  ["seq", events.seq],
  ...[events.at, events.type, events.account, events.body, events.prev, events.hash, events.decisionId].map((column) => [
    column.name,
    sql`CAST(${column} AS BLOB)`,
  ]),
]);

export const textOf = <Value>(value: Value | Uint8Array): Value | string =>
  value instanceof Uint8Array ? Buffer.from(value.buffer, value.byteOffset, value.length).toString() : value;

/** The rows as they are stored, even damaged ones, at four times the cost. For exports and checks. */
export async function findEventRows(db: Reader, filter: EventFilter): Promise<IndexedRow[]> {
  return (await selectEvents(db, ROW_COLUMNS, filter)).map((values) => {
    const [seq, at, type, account, body, prev, hash, decisionId] = values.map(textOf);
    return { seq, at, type, account, body, prev, hash, decisionId } as IndexedRow;
  });
}

/** Unlike `readHead`, it reads no text, which may be damaged. */
export const readHeadSeq = async (db: Reader): Promise<number> =>
  (await db.get<{ seq: number | null }>("SELECT max(seq) AS seq FROM events"))?.seq ?? 0;

/** The events in today's shape. */
export async function findEvents<Type extends EventType = EventType>(
  db: Reader,
  filter: EventFilter<Type>,
): Promise<LogEvent<Type>[]> {
  const { seq, at, type, account, body, prev, hash } = events;
  return (await selectEvents(db, { seq, at, type, account, body, prev, hash }, filter)).map(
    ([seq, at, type, account, body, prev, hash]) =>
      decodeEvent({ seq, at, type, account, body, prev, hash } as EventRow) as unknown as LogEvent<Type>,
  );
}

/** The events that a filter selects, in its order, a page at a time. No page is empty. */
export async function* eventPages<Type extends EventType>(
  db: Reader,
  filter: EventFilter<Type>,
  limit: number,
): AsyncGenerator<LogEvent<Type>[]> {
  for (let rest = filter; ; ) {
    const page = await findEvents(db, { ...rest, limit });
    const last = page.at(-1);
    if (!last) return;
    yield page;
    rest = filter.newestFirst ? { ...filter, lastSeq: last.seq - 1 } : { ...filter, afterSeq: last.seq };
  }
}

export const readEvents = (db: Reader, afterSeq: number, limit: number): Promise<LogEvent[]> =>
  findEvents(db, { afterSeq, limit });

export async function countEventsByType(db: Reader, afterSeq: number): Promise<Record<string, number>> {
  const counts = await db.orm
    .select({ type: events.type, count: sql<number>`count(*)` })
    .from(events)
    .where(gt(events.seq, afterSeq))
    .groupBy(events.type);
  return Object.fromEntries(counts.map(({ type, count }) => [type, count]));
}

/** The first and last event of each account and type in a range of the log. No body is read. */
export function findEventSpans(db: Reader, afterSeq: number, lastSeq: number, types: readonly EventType[]) {
  const { account, type, seq } = events;
  return db.orm
    .select({ account, type, firstSeq: sql<number>`min(${seq})`, lastSeq: sql<number>`max(${seq})` })
    .from(events)
    .where(and(gt(seq, afterSeq), lte(seq, lastSeq), among(type, types)))
    .groupBy(sql`+${account}`, type);
}

/** The only query that looks inside stored bodies. It reads the log up to the first match. */
export async function firstSeqNaming(db: Reader, contentHash: string): Promise<number | null> {
  const names = sql`instr(${events.body}, ${contentHash}) > 0`;
  return (await db.orm.select({ seq: events.seq }).from(events).where(names).orderBy(events.seq).limit(1).get())?.seq ?? null;
}

/** Fails its commit if the log has an event after `seq`; with `day`, only if that event is of that day or an earlier one. */
export const requireNoEventAfter = (seq: number, day: string | null = null): Statement => ({
  sql: `INSERT INTO preconditions (holds)
        SELECT NULL FROM (SELECT at FROM events WHERE seq > ?1 ORDER BY seq LIMIT 1) WHERE ?2 IS NULL OR substr(at, 1, 10) <= ?2`,
  args: [seq, day],
});

// The rest is raw SQL: every decision runs all but the last, which must name its index.

const SELECT_ROWS = "SELECT seq, at, type, account, body, prev, hash FROM events";

export async function readHead(db: Reader): Promise<Head> {
  return (
    (await db.get<Head>("SELECT seq, at, hash FROM events ORDER BY seq DESC LIMIT 1")) ?? { seq: 0, at: "", hash: GENESIS_HASH }
  );
}

export async function eventsOfDecision(db: Reader, decisionId: string): Promise<LogEvent[]> {
  return (await db.all<EventRow>(`${SELECT_ROWS} WHERE decision_id = ? ORDER BY seq`, [decisionId])).map(decodeEvent);
}

export async function eventOfSnapshot(db: Reader, snapshotId: string): Promise<LogEvent<"snapshot.taken"> | undefined> {
  const row = await db.get<EventRow>(`${SELECT_ROWS} WHERE seq = (SELECT seq FROM snapshots WHERE id = ?)`, [snapshotId]);
  return row && (decodeEvent(row) as LogEvent<"snapshot.taken">);
}

/** The `seq` of each account's last reading of equity before each of these events. */
export async function lastReadingsBefore(
  db: Reader,
  accounts: readonly string[],
  seqs: readonly number[],
): Promise<{ account: string; seq: number }[]> {
  const query = `SELECT DISTINCT name.value AS account, (SELECT max(seq) FROM events INDEXED BY events_equity
      WHERE type = 'equity.read' AND account = name.value AND seq < later.value) AS seq
    FROM json_each(?) AS name CROSS JOIN json_each(?) AS later`;
  const rows = await db.all<{ account: string; seq: number | null }>(query, [JSON.stringify(accounts), JSON.stringify(seqs)]);
  return rows.flatMap(({ account, seq }) => (seq === null ? [] : { account, seq }));
}

/** The newest first. */
export async function latestEquityReadings(db: Reader, account: string, limit: number): Promise<LogEvent<"equity.read">[]> {
  const query = `${SELECT_ROWS} INDEXED BY events_equity WHERE type = 'equity.read' AND account = ? ORDER BY seq DESC LIMIT ?`;
  return (await db.all<EventRow>(query, [account, limit])).map(decodeEvent) as LogEvent<"equity.read">[];
}
