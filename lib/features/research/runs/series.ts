import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { type Content, contentOf, sha256 } from "@/lib/core/hash";
import { type Bars, TIMEFRAME_MS, type Timeframe } from "../bars/bar";
import type { RunSeries } from "./run";

const COLUMNS = ["openTimeMs", "open", "high", "low", "close", "volume"] as const;
type Columns<Column> = Record<(typeof COLUMNS)[number], Column>;

const mapColumns = <From, To>(columns: Columns<From>, convert: (column: From) => To): Columns<To> =>
  Object.fromEntries(COLUMNS.map((name) => [name, convert(columns[name])])) as Columns<To>;

/** `holdoutFrom` is the index of the first bar that is kept from the search. */
export function describeSeries(bars: Bars, holdoutFrom?: number): { series: RunSeries; content: Content } {
  const { symbol, timeframe, source, openTimeMs: times, close } = bars;
  const barMs = TIMEFRAME_MS[timeframe];
  const content = contentOf(mapColumns<Float64Array, number[]>(bars, (column) => Array.from(column)));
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
  const columns = await readContent<Columns<number[]>>(db, hash);
  return { symbol, timeframe: timeframe as Timeframe, source, ...mapColumns(columns, (column) => Float64Array.from(column)) };
}
