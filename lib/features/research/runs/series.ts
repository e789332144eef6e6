import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { type Content, contentOf, sha256 } from "@/lib/core/hash";
import { type Bars, TIMEFRAME_MS, type Timeframe } from "../bars/bar";
import { BAR_COLUMNS, type BarRow, barsWith } from "../bars/columns";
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
