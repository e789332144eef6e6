import type { Database } from "@/db/database";
import { type EventFilter, type EventHeader, findEventHeaders, findEvents } from "@/db/log";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import type { LogEvent, Proposed } from "@/lib/core/events/events";
import { rMultiple } from "@/lib/core/round-trip";
import type { RoundTrip } from "@/lib/core/trade";
import type { AuditRecord, RecordRef } from "./record";

interface Row {
  key: number;
  seq: number;
  account: string;
  evidence: string;
  strategy: string | null;
}
type DecisionRow = Row & Record<"id" | "at" | "agent" | "verdict" | "codes", string> & DecisionTerms;
type DecisionTerms = Record<"model" | "symbol" | "side" | "qty" | "role", string | null>;
type TradeRow = Row & { body: string; decisionId: string | null; stop: string | null };

const DECISIONS = `SELECT d.seq AS key, d.seq, d.account, d.evidence, d.strategy, d.id, d.at, d.agent, d.model,
    d.verdict, d.codes, d.symbol, d.side, d.qty, o.role
  FROM decisions d LEFT JOIN orders o ON o.decision_id = d.id
  WHERE d.seq IN (SELECT value FROM json_each(?))`;
const TRADES = `SELECT t.key, t.seq, t.body, t.account, a.evidence, t.strategy, t.decision_id AS decisionId, t.stop
  FROM trades t JOIN accounts a ON a.id = t.account
  WHERE t.key IN (SELECT value FROM json_each(?)) AND t.body IS NOT NULL`;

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
    codes: JSON.parse(row.codes) as string[],
    sequence_num: row.seq,
    data_hash: event?.hash ?? "",
  };
}

function tradeRecord(row: TradeRow, event: EventHeader | undefined): AuditRecord {
  const trade = JSON.parse(row.body) as RoundTrip;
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
  async function read<Kind extends Row, Event extends EventHeader>(
    kind: RecordRef["kind"],
    sql: string,
    find: (db: Database, filter: EventFilter) => Promise<Event[]>,
    recordOf: (row: Kind, event: Event | undefined) => AuditRecord,
  ): Promise<Map<number, AuditRecord>> {
    const rows = await db.all<Kind>(sql, [JSON.stringify(refs.filter((ref) => ref.kind === kind).map(({ key }) => key))]);
    // A row whose event is gone is still listed, with no hash.
    const events = new Map((await find(db, { seqs: rows.map(({ seq }) => seq) })).map((event) => [event.seq, event]));
    return new Map(
      rows.filter(({ account }) => reaches(actor, account)).map((row) => [row.key, recordOf(row, events.get(row.seq))]),
    );
  }
  const records = {
    decision: await read("decision", DECISIONS, findEvents, decisionRecord),
    trade: await read("trade", TRADES, findEventHeaders, tradeRecord),
  };
  return refs.flatMap(({ kind, key }) => records[kind].get(key) ?? []);
}
