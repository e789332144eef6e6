import type { z } from "zod";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import { type History, type ReportedBelief, type ReportedPlan, sortedBy } from "@/lib/core/history/history";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { RoundTrip, TradeContext } from "@/lib/core/trade";
import type { ReadOptions } from "@/lib/features/tables";
import { keepsWriteAheadLog, readSqliteTables } from "./sqlite-tables";
import { beliefSchema, type EpisodicRow, episodeSchema, planSchema, recordSchema, type TradeRecord } from "./tradememory-rows";

// The procedural and affective tables are derived from the trades, and so are ours.
const TABLES = ["trade_records", "episodic_memory", "semantic_memory", "prospective_memory"] as const;
const DEFAULT_PRIORITY = 0.5;

/** A trade is in either table, or in both under one id. `row` is the first of them that states its result. */
interface TradeRows {
  row: TradeRecord | EpisodicRow;
  record?: TradeRecord;
  episode?: EpisodicRow;
}

type Stated<Fields> = { [Key in keyof Fields]?: NonNullable<Fields[Key]> };

export const stated = <Fields extends object>(fields: Fields): Stated<Fields> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined)) as Stated<Fields>;

/** Zero stands for unknown in sizes and prices. */
const known = (...values: (DecimalText | null | undefined)[]): DecimalText | null =>
  values.find((value) => value && dec(value).gt(0)) ?? null;

const lotSizeOf = ({ record, episode }: TradeRows): DecimalText | null => known(record?.lot_size, episode?.lot_size);

function timesOf({ row, record, episode }: TradeRows): { openedAt: IsoTime | null; closedAt: IsoTime } {
  const forwarded = row.id.startsWith("ord-");
  const recordedHold = record?.hold_duration ? record.hold_duration * (forwarded ? 1 : 60) : null;
  const holdSeconds = episode?.hold_duration_seconds ?? recordedHold;
  const held = holdSeconds !== null && holdSeconds >= 0;
  const entryTime = episode?.context_json?.entry_time;
  // Only the journal's and the proxy's own records are stamped at entry. Everything else is stamped at exit.
  if (record && (record.exit_timestamp || forwarded || !episode)) {
    const closedAt = record.exit_timestamp ?? episode?.timestamp ?? plusSeconds(record.timestamp, held ? holdSeconds : 0);
    if (closedAt > record.timestamp) return { openedAt: entryTime ?? record.timestamp, closedAt };
  }
  const closedAt = record?.exit_timestamp ?? episode?.timestamp ?? row.timestamp;
  return { openedAt: entryTime ?? (held ? plusSeconds(closedAt, -holdSeconds) : null), closedAt };
}

function contextOf({ record, episode }: TradeRows, entryPrice: DecimalText | null): TradeContext {
  const notes = { ...stated(record?.market_context ?? {}), ...stated(episode?.context_json ?? {}) } as NonNullable<
    EpisodicRow["context_json"]
  >;
  return stated({
    text: notes.description,
    regime: episode?.context_regime ?? notes.regime,
    volatilityRegime: episode?.context_volatility_regime ?? notes.volatility_regime,
    session: episode?.context_session ?? notes.session,
    atrD1: episode?.context_atr_d1 ?? notes.atr_d1 ?? notes.atr,
    atrH1: episode?.context_atr_h1 ?? notes.atr_h1,
    spreadAsAtrPct: notes.spread_as_atr_pct,
    drawdownPct: notes.drawdown_pct,
    price: entryPrice === null ? null : Number(entryPrice),
  });
}

function mergedTrade(tradeRows: TradeRows, facts: Pick<RoundTrip, "symbol" | "net" | "currency">): RoundTrip {
  const { row, record, episode } = tradeRows;
  const peakQty = lotSizeOf(tradeRows);
  const entryPrice = known(episode?.entry_price, record?.market_context?.entry_price, record?.market_context?.price);
  const tags = [...new Set([...(record?.tags ?? []), ...(episode?.tags ?? [])])];
  return {
    id: row.id,
    ...facts,
    direction: row.direction,
    ...timesOf(tradeRows),
    peakQty,
    entryPrice,
    exitPrice: record?.exit_price ?? episode?.exit_price ?? null,
    size: known(episode?.context_json?.notional) ?? (peakQty && entryPrice ? text(dec(peakQty).times(entryPrice)) : null),
    r: record?.pnl_r ?? episode?.pnl_r ?? null,
    context: contextOf(tradeRows, entryPrice),
    ...stated({
      strategy: record?.strategy ?? episode?.strategy,
      confidence: record?.confidence ?? episode?.confidence,
      reasoning: record?.reasoning,
      reflection: episode?.reflection ?? record?.lessons,
      tags: tags.length > 0 ? tags : null,
      maxAdverseExcursion: episode?.max_adverse_excursion,
    }),
  };
}

function twinsOf(records: readonly TradeRecord[], episodes: readonly EpisodicRow[]): TradeRows[] {
  const twins = new Map<string, TradeRows>(records.map((record) => [record.id, { row: record, record }]));
  for (const episode of episodes) {
    const record = twins.get(episode.id)?.record;
    twins.set(episode.id, { row: record?.pnl ? record : episode, record, episode });
  }
  return [...twins.values()];
}

function beliefOf(row: z.output<typeof beliefSchema>): ReportedBelief {
  const { id, proposition, alpha, beta, strategy, symbol } = row;
  return {
    id,
    proposition,
    alpha,
    beta,
    sampleSize: row.sample_size,
    at: row.updated_at ?? row.created_at,
    ...stated({ strategy, symbol }),
  };
}

function planOf(row: z.output<typeof planSchema>): ReportedPlan {
  return {
    id: row.id,
    triggerType: row.trigger_type,
    triggerCondition: row.trigger_condition,
    plannedAction: row.planned_action,
    reasoning: row.reasoning ?? "",
    status: row.status,
    priority: row.priority ?? DEFAULT_PRIORITY,
    expiresAt: row.expiry ?? null,
  };
}

/** Reads a TradeMemory SQLite database. It holds whole trades, and states no currency. */
export function readTradeMemory(bytes: Uint8Array, fileName: string, { currency = "USD" }: ReadOptions = {}): History {
  const tables = readSqliteTables(bytes, fileName, TABLES);
  if (!tables.has("trade_records") && !tables.has("episodic_memory")) {
    throw refusal(
      "invalid_input",
      `${fileName}: this SQLite database is not TradeMemory's: it has no trade_records or episodic_memory table.`,
    );
  }
  const rowsOf = <Schema extends z.ZodType>(table: (typeof TABLES)[number], schema: Schema): z.output<Schema>[] =>
    (tables.get(table) ?? []).map((row) =>
      parseInput(schema, row, `${fileName}, ${table} row ${JSON.stringify(String(row.id).slice(0, 60))}`),
    );

  const trades: RoundTrip[] = [];
  const open: Record<string, DecimalText> = {};
  const gaps: string[] = [];
  let unsized = 0;
  for (const twins of twinsOf(rowsOf("trade_records", recordSchema), rowsOf("episodic_memory", episodeSchema))) {
    const { row, record, episode } = twins;
    const symbol = record?.symbol ?? episode?.context_json?.symbol;
    if (!symbol)
      throw refusal("invalid_input", `${fileName}, episodic_memory row ${JSON.stringify(row.id)}: context_json has no symbol.`);
    const qty = lotSizeOf(twins);
    if (row.pnl) trades.push(mergedTrade(twins, { symbol, net: row.pnl, currency }));
    else if (qty) open[symbol] = text(dec(open[symbol] ?? 0).plus(row.direction === "long" ? qty : dec(qty).neg()));
    else unsized += 1;
  }
  if (unsized > 0) gaps.push(`Open trades that state no size are left out of the open positions: ${unsized}.`);
  if (keepsWriteAheadLog(bytes))
    gaps.push("If TradeMemory was running, its newest trades may still be in the -wal file beside the database.");

  const reported = {
    trades: sortedBy(trades, ({ closedAt }) => closedAt),
    open: Object.fromEntries(Object.entries(open).filter(([, qty]) => qty !== "0")),
    beliefs: rowsOf("semantic_memory", beliefSchema).map(beliefOf),
    plans: rowsOf("prospective_memory", planSchema).map(planOf),
  };
  return { format: "tradememory", venue: "tradememory", currency, fills: [], reported, gaps, repeats: 0, skipped: {} };
}
