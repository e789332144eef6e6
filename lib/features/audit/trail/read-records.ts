import { and, eq, getTableColumns, gte, isNotNull, lt, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { among, ifGiven, withinReach } from "@/db/filters";
import { type EventHeader, findEventHeaders, findEvents } from "@/db/log";
import { accounts, decisions, orders, trades } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { LogEvent, Proposed } from "@/lib/core/events/events";
import type { EvidenceLevel } from "@/lib/core/names";
import type { OrderRole } from "@/lib/core/order";
import { rMultiple } from "@/lib/core/round-trip";
import type { RoundTrip } from "@/lib/core/trade";
import { isCurrentTrade } from "@/lib/features/history";
import type { AuditRecord, RecordRef, TrailFilter } from "./record";

/** Proposals and closed trades within the actor's reach, newest first. The limit applies after the filter. */
export async function findAuditRecords(db: Database, actor: Actor, filter: TrailFilter): Promise<RecordRef[]> {
  const { account, id, strategy, start, end, limit } = filter;
  authorize(actor, "read", account);
  if (account !== undefined && !(await db.orm.$count(accounts, eq(accounts.id, account)))) {
    throw refusal("not_found", `account: there is no account ${account}.`);
  }
  const matching = (
    table: typeof decisions | typeof trades,
    time: typeof decisions.at | typeof trades.closedAt,
  ): SQL | undefined =>
    and(
      withinReach(actor, table.account, account),
      ifGiven(eq, table.id, id),
      ifGiven(eq, table.strategy, strategy),
      ifGiven(gte, time, start),
      ifGiven(lt, time, end),
    );
  const fieldsOf = (kind: RecordRef["kind"], key: SQLWrapper, at: SQLWrapper) => ({
    kind: sql<RecordRef["kind"]>`${kind}`,
    key: sql<number>`${key}`,
    at: sql`${at}`,
  });
  const rows = await db.orm
    .select(fieldsOf("decision", decisions.seq, decisions.at))
    .from(decisions)
    .where(and(matching(decisions, decisions.at), eq(decisions.kind, "proposal")))
    .unionAll(
      db.orm
        .select(fieldsOf("trade", trades.key, trades.closedAt))
        .from(trades)
        .where(and(matching(trades, trades.closedAt), isCurrentTrade())),
    )
    .orderBy(sql`3 DESC, 2 DESC`)
    .limit(limit);
  return rows.map(({ kind, key }) => ({ kind, key }));
}

const { summary: _summary, flags: _flags, ...DECISION_COLUMNS } = getTableColumns(decisions);

type DecisionRow = Pick<typeof decisions.$inferSelect, keyof typeof DECISION_COLUMNS> & { role: OrderRole | null };
type TradeRow = typeof trades.$inferSelect & { evidence: EvidenceLevel };

const bySeq = <Event extends EventHeader>(events: Event[]): Map<number, Event> =>
  new Map(events.map((event) => [event.seq, event]));
const figure = (value: string | null): number | null => (value === null ? null : Number(value));

function typeOf({ verdict, role }: DecisionRow): AuditRecord["decision_type"] {
  if (role !== null) return role === "entry" ? "ENTRY" : "EXIT";
  return ["rejected", "abstained", "no_trade"].includes(verdict) ? "SKIP" : "HOLD";
}

function decisionRecord(row: DecisionRow, event: LogEvent | undefined): AuditRecord {
  const { rationale, action, usedMemory = [] }: Partial<Proposed> = event?.type === "decision.proposed" ? event.body : {};
  const type = typeOf(row);
  const side = type === "ENTRY" || type === "EXIT" ? row.side : null;
  return {
    record_id: row.id,
    record_type: "decision",
    account: row.account,
    evidence: row.evidence,
    timestamp: row.at,
    agent_id: row.agent,
    model_version: row.model,
    decision_type: type,
    symbol: row.symbol,
    direction: side && ((side === "buy") === (type === "ENTRY") ? "long" : "short"),
    strategy: row.strategy,
    signal_source: rationale ?? (action?.type === "no_trade" ? action.reason : undefined) ?? "",
    confidence_score: null,
    market: { price: null, session: null, regime: null, atr_h1: null, atr_d1: null },
    memory: { used: usedMemory },
    risk: { position_size: figure(row.qty) },
    exit_timestamp: null,
    exit_reason: null,
    pnl: null,
    pnl_r: null,
    currency: null,
    hold_duration_minutes: null,
    decision_id: row.id,
    verdict: row.verdict,
    codes: row.codes,
    sequence_num: row.seq,
    data_hash: event?.hash ?? "",
  };
}

function tradeRecord(row: TradeRow, event: EventHeader | undefined): AuditRecord {
  const trade = JSON.parse(row.body as string) as RoundTrip;
  const { openedAt, closedAt, context = {} } = trade;
  const { session = null, regime = null, atrH1 = null, atrD1 = null } = context;
  return {
    record_id: trade.id,
    record_type: "trade",
    account: row.account,
    evidence: row.evidence,
    timestamp: closedAt,
    agent_id: null,
    model_version: null,
    decision_type: "ENTRY",
    symbol: trade.symbol,
    direction: trade.direction,
    strategy: row.strategy,
    signal_source: trade.reasoning ?? context.text ?? "",
    confidence_score: trade.confidence ?? null,
    market: { price: figure(trade.entryPrice), session, regime, atr_h1: atrH1, atr_d1: atrD1 },
    memory: { used: [] },
    risk: { position_size: figure(trade.peakQty) },
    exit_timestamp: closedAt,
    exit_reason: trade.reflection ?? null,
    pnl: Number(trade.net),
    pnl_r: trade.r ?? rMultiple(trade, row.stop),
    currency: trade.currency,
    hold_duration_minutes: openedAt === null ? null : Math.floor((Date.parse(closedAt) - Date.parse(openedAt)) / 60_000),
    decision_id: row.decisionId,
    verdict: null,
    codes: [],
    sequence_num: row.seq,
    data_hash: event?.hash ?? "",
  };
}

/** In the order of `refs`, without those outside the actor's accounts. */
export async function readAuditRecords(db: Database, actor: Actor, refs: RecordRef[]): Promise<AuditRecord[]> {
  authorize(actor, "read");
  const isReached = ({ account }: { account: string }): boolean => reaches(actor, account);
  const keysOf = (kind: RecordRef["kind"]): number[] => refs.filter((ref) => ref.kind === kind).map(({ key }) => key);
  const decisionRows = await db.orm
    .select({ ...DECISION_COLUMNS, role: orders.role })
    .from(decisions)
    .leftJoin(orders, eq(orders.decisionId, decisions.id))
    .where(among(decisions.seq, keysOf("decision")));
  const tradeRows = await db.orm
    .select({ ...getTableColumns(trades), evidence: accounts.evidence })
    .from(trades)
    .innerJoin(accounts, eq(accounts.id, trades.account))
    .where(and(among(trades.key, keysOf("trade")), isNotNull(trades.body)));
  // A row whose event is gone is still listed, with no hash.
  const events = bySeq(await findEvents(db, { seqs: decisionRows.map(({ seq }) => seq) }));
  const headers = bySeq(await findEventHeaders(db, { seqs: tradeRows.map(({ seq }) => seq) }));
  const records = {
    decision: new Map(decisionRows.filter(isReached).map((row) => [row.seq, decisionRecord(row, events.get(row.seq))])),
    trade: new Map(tradeRows.filter(isReached).map((row) => [row.key, tradeRecord(row, headers.get(row.seq))])),
  };
  return refs.flatMap(({ kind, key }) => records[kind].get(key) ?? []);
}
