import type { z } from "zod";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import type { History, ReportedBelief, ReportedPlan } from "@/lib/core/history/history";
import { sortedBy } from "@/lib/core/history/time-order";
import type { RoundTrip } from "@/lib/core/trade";
import type { ReadOptions } from "@/lib/features/tables";
import { keepsWriteAheadLog, readSqliteTables } from "./sqlite-tables";
import { beliefSchema, type EpisodicRow, episodeSchema, planSchema, recordSchema, type TradeRecord } from "./tradememory-rows";
import { lotSizeOf, mergedTrade, stated, type TradeRows } from "./tradememory-trade";

export { isSqlite } from "./sqlite-tables";

// The procedural and affective tables are derived from the trades, and so are ours.
const TABLES = ["trade_records", "episodic_memory", "semantic_memory", "prospective_memory"] as const;
const DEFAULT_PRIORITY = 0.5;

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
