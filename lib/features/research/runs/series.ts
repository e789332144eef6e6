import { isNotNull } from "drizzle-orm";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { researchRuns } from "@/db/schema";
import { type Content, contentOf, sha256 } from "@/lib/core/hash";
import { type Bars, TIMEFRAME_MS, type Timeframe } from "../bars/bar";
import { BAR_COLUMNS, type BarRow, barsWith } from "../bars/columns";
import type { PriorUse } from "../evolution/types";
import type { ReplaySettings } from "../model-replay/settings";
import type { RunSeries } from "./run";

/** `holdoutFrom` is the index of the first bar that is kept from the search. */
export function describeSeries(bars: Bars, holdoutFrom?: number): { series: RunSeries; content: Content } {
  const { symbol, timeframe, source, openTimeMs: times, close } = bars;
  const barMs = TIMEFRAME_MS[timeframe];
  const content = contentOf(Object.fromEntries(BAR_COLUMNS.map((name) => [name, Array.from(bars[name])])));
  const toMs = (times.at(-1) ?? 0) + barMs;
  const series = {
    symbol,
    timeframe,
    source,
    bars: times.length,
    gaps: times.filter((time, index) => time - (times[index - 1] ?? time) > barMs).length,
    fromMs: times[0] ?? 0,
    toMs,
    holdoutFromMs: holdoutFrom === undefined ? null : (times[holdoutFrom] ?? toMs),
    hash: content.hash,
    pricesHash: sha256(close.join()),
  };
  return { series, content };
}

export async function readSeries(db: Database, { symbol, timeframe, source, hash }: RunSeries): Promise<Bars> {
  const columns = await readContent<Record<keyof BarRow, number[]>>(db, hash);
  return barsWith({ symbol, timeframe: timeframe as Timeframe, source }, (name) => Float64Array.from(columns[name]));
}

const plainSymbol = ({ symbol }: RunSeries): string => symbol.toUpperCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The timeframe is left out: other bars of the same hours are the same history. */
const overlaps = (one: RunSeries, other: RunSeries): boolean =>
  plainSymbol(one) === plainSymbol(other) && one.fromMs < other.toMs && other.fromMs < one.toMs;

function hasSeenHoldout(series: RunSeries, other: RunSeries, opened: boolean): boolean {
  if (series.holdoutFromMs === null || other.holdoutFromMs === null) return false;
  if (series.pricesHash === other.pricesHash) return opened;
  return (opened ? other.toMs : other.holdoutFromMs) > series.holdoutFromMs;
}

/** A replay keeps no holdout: every bar that it has played has been seen. */
async function hasReplayedHoldout(
  db: Database,
  series: RunSeries,
  other: RunSeries,
  row: typeof researchRuns.$inferSelect,
): Promise<boolean> {
  if (row.kind !== "replay" || row.done === 0 || series.holdoutFromMs === null) return false;
  const { window, every } = await readContent<ReplaySettings>(db, row.settings);
  const { openTimeMs } = await readSeries(db, series.pricesHash === other.pricesHash ? series : other);
  const last = Math.min(window - 1 + row.done * every, openTimeMs.length - 1);
  return (openTimeMs[last] as number) >= series.holdoutFromMs;
}

/**
 * Counts every other run on the same data, whoever began it and however it ended.
 * Of two runs that open one holdout at once, it belongs to the one that the log has first.
 */
export async function priorUseOf(db: Database, series: RunSeries, runId: string): Promise<PriorUse> {
  const rows = await db.orm.select().from(researchRuns).where(isNotNull(researchRuns.series));
  const ownSeq = rows.find(({ id }) => id === runId)?.holdoutSeq ?? Number.POSITIVE_INFINITY;
  const prior = { trials: 0, holdoutUsed: false };
  for (const row of rows) {
    const other = JSON.parse(row.series as string) as RunSeries;
    if (row.id === runId) continue;
    if (other.pricesHash !== series.pricesHash && !overlaps(series, other)) continue;
    prior.holdoutUsed ||= await hasReplayedHoldout(db, series, other, row);
    if (row.trials === 0) continue;
    prior.trials += row.trials;
    prior.holdoutUsed ||= hasSeenHoldout(series, other, row.holdoutSeq !== null && row.holdoutSeq < ownSeq);
  }
  return prior;
}
