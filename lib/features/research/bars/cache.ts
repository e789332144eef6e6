import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { messageOf, refusal } from "@/lib/core/errors";
import { type Bars, type Timeframe, timeframeSchema } from "./bar";
import { BAR_COLUMNS, barsWith } from "./columns";

export const ORIGINS = ["file", "binance"] as const;

interface CachedBars {
  bars: Bars;
  /** Nothing that the source has between this time and the last bar is missing. */
  completeFromMs: number;
}

// A line of JSON, then each column as 64-bit floats.
const headerSchema = z.object({
  symbol: z.string(),
  timeframe: timeframeSchema,
  source: z.string(),
  completeFromMs: z.number(),
  count: z.int().min(0),
});

export const barsCacheDir = (dataDir: string): string => join(dataDir, "bars");

/** BTC/USDT, btc-usdt and BTCUSDT are one series. */
export const seriesKeyOf = (symbol: string): string => symbol.toUpperCase().replace(/[/_ -]/g, "");

export const cachePathOf = (cacheDir: string, symbol: string, timeframe: Timeframe, origin: (typeof ORIGINS)[number]): string =>
  join(cacheDir, `${origin}-${timeframe}-${encodeURIComponent(seriesKeyOf(symbol))}.bars`);

/** Null if the file is absent or damaged: it can always be made again. */
export async function readCached(path: string): Promise<CachedBars | null> {
  try {
    const bytes = await readFile(path);
    const start = bytes.indexOf("\n") + 1;
    const { count, completeFromMs, ...series } = headerSchema.parse(JSON.parse(bytes.toString("utf8", 0, start)));
    const values = new Float64Array(new Uint8Array(bytes.subarray(start)).buffer);
    if (values.length !== count * BAR_COLUMNS.length) return null;
    const bars = barsWith(series, (name) => values.subarray(BAR_COLUMNS.indexOf(name) * count).slice(0, count));
    return { bars, completeFromMs };
  } catch {
    return null;
  }
}

/** A reader sees the old file or the new one, never a part. */
export async function writeCached(path: string, { bars, completeFromMs }: CachedBars): Promise<void> {
  const { symbol, timeframe, source } = bars;
  const header = `${JSON.stringify({ symbol, timeframe, source, completeFromMs, count: bars.close.length })}\n`;
  const columns = BAR_COLUMNS.map((name) => new Uint8Array(bars[name].slice().buffer));
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, [header, ...columns], { flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw refusal("storage_unavailable", `${path}: the bars could not be cached (${messageOf(error)}).`, error);
  }
}
