import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { isRefusal, parseInput, refusal } from "@/lib/core/errors";
import { isTicker } from "@/lib/core/names";
import { DAY_MS, iso, SECOND_MS } from "@/lib/core/time";
import type { SyncContext } from "@/lib/venues/common/definition";
import { address } from "@/lib/venues/common/environment";
import { venueCaller } from "@/lib/venues/common/retrying-caller";
import { type Bars, TIMEFRAME_MS, type Timeframe, timeframeSchema } from "./bar";
import { cachePathOf, readCached, seriesKeyOf, writeCached } from "./cache";
import { type BarRow, barsOfRows, barsWith, countUpTo, faultOf, MAX_BARS, sliceBars } from "./columns";

const PAGE = 1000;
/** Of the 6,000 a minute that one IP address has. */
const WEIGHT_TAKEN = 4800;

const figure = z.string().min(1).transform(Number);
const pageSchema = z.array(z.tuple([z.int(), figure, figure, figure, figure, figure], z.unknown())).max(PAGE);

function binanceBars(symbol: string, timeframe: Timeframe, context: SyncContext) {
  const origin = address("COUNTERSIGN_BINANCE_URL", context.env.COUNTERSIGN_BINANCE_URL, "https://api.binance.com");
  const pauseSeconds = (headers: Headers): number =>
    Number(headers.get("x-mbx-used-weight-1m")) >= WEIGHT_TAKEN ? 60 - (Math.floor(context.clock.nowMs() / SECOND_MS) % 60) : 0;
  const call = venueCaller({ name: "Binance", secrets: [], pauseSeconds }, context);

  /** Pages of the bars that open in this time and have closed by Binance's own clock. */
  async function* pages(fromMs: number, beforeMs: number): AsyncGenerator<BarRow[]> {
    const { serverTime } = await call(() => ({ url: `${origin}/api/v3/time` }), z.object({ serverTime: z.int() }));
    const lastMs = Math.min(beforeMs - 1, serverTime - TIMEFRAME_MS[timeframe]);
    for (let nextMs = fromMs; nextMs <= lastMs; ) {
      const query = { symbol, interval: timeframe, startTime: `${nextMs}`, endTime: `${lastMs}`, limit: `${PAGE}` };
      const url = `${origin}/api/v3/klines?${new URLSearchParams(query)}`;
      const page = await call(() => ({ url }), pageSchema).catch((error: unknown) => {
        throw isRefusal(error, "invalid_input") ? refusal("invalid_input", `${symbol}: ${error.message}`) : error;
      });
      const rows = page.map(([openTimeMs, open, high, low, close, volume]) => ({ openTimeMs, open, high, low, close, volume }));
      for (const row of rows) {
        const fault = row.openTimeMs < nextMs || row.openTimeMs > lastMs ? "it is out of order" : faultOf(row);
        if (fault) throw refusal("state_unavailable", `Binance's next ${symbol} bar from ${iso(nextMs)} is unusable: ${fault}.`);
        nextMs = row.openTimeMs + 1;
      }
      yield rows;
      if (rows.length < PAGE) return;
    }
  }
  // The source names the address, so that a test network's bars are never taken for the real ones.
  return { source: `Binance spot (${new URL(origin).host})`, pages };
}

const MAX_DAYS = 7300;

const barsRequestSchema = z.object({
  symbol: z
    .string()
    .transform(seriesKeyOf)
    .pipe(z.string().refine((pair) => isTicker(pair, 20), "expected one of Binance's pairs, such as BTCUSDT")),
  timeframe: timeframeSchema.default("1h"),
  days: z.int({ error: "expected a whole number" }).min(1).max(MAX_DAYS).default(90),
});

export interface BarsRequest {
  symbol: string;
  timeframe?: string;
  days?: number;
}

type FetchContext = Pick<SyncContext, "env"> & Partial<SyncContext> & { cacheDir: string };

function joined(first: Bars, second: Bars): Bars {
  return barsWith(first, (name) => {
    const column = new Float64Array(first[name].length + second[name].length);
    column.set(first[name]);
    column.set(second[name], first[name].length);
    return column;
  });
}

/** The closed bars of the last `days`. Only what the cache lacks is asked for. */
export async function fetchBars(request: BarsRequest, context: FetchContext): Promise<Bars> {
  const { symbol, timeframe, days } = parseInput(barsRequestSchema, request);
  const { env, clock = { nowMs: Date.now }, signal = new AbortController().signal, onProgress = () => undefined } = context;
  const sleep = context.sleep ?? ((ms: number): Promise<void> => delay(ms, undefined, { signal }));
  const [barMs, nowMs] = [TIMEFRAME_MS[timeframe], clock.nowMs()];
  if ((days * DAY_MS) / barMs > MAX_BARS)
    throw refusal("too_large", `days: ${days} days of ${timeframe} bars are over the limit of ${MAX_BARS} bars.`);
  // A bar counts if it closed within the period.
  const fromMs = nowMs - days * DAY_MS - barMs + 1;

  const binance = binanceBars(symbol, timeframe, { env, clock, signal, sleep, onProgress });
  const series = { symbol, timeframe, source: binance.source };
  const path = cachePathOf(context.cacheDir, symbol, timeframe, "binance");
  const cached = await readCached(path);
  const usable = cached?.bars.source === series.source && nowMs - cached.completeFromMs <= MAX_BARS * barMs;
  let { bars, completeFromMs } = usable ? cached : { bars: barsOfRows(series, []), completeFromMs: fromMs };

  if (fromMs < completeFromMs) {
    const earlier: BarRow[] = [];
    for await (const page of binance.pages(fromMs, completeFromMs)) earlier.push(...page);
    [bars, completeFromMs] = [joined(barsOfRows(series, earlier), bars), fromMs];
    await writeCached(path, { bars, completeFromMs });
  }

  const lastMs = bars.openTimeMs.at(-1);
  if (lastMs === undefined || lastMs + 2 * barMs <= nowMs) {
    const later: BarRow[] = [];
    try {
      for await (const page of binance.pages(lastMs === undefined ? completeFromMs : lastMs + 1, nowMs - barMs + 1))
        later.push(...page);
    } finally {
      // The pages that came before a failure are kept, and the next call goes on from them.
      bars = joined(bars, barsOfRows(series, later));
      if (later.length > 0) await writeCached(path, { bars, completeFromMs });
    }
  }

  const range = { from: countUpTo(bars.openTimeMs, fromMs - 1), to: countUpTo(bars.openTimeMs, nowMs - barMs) };
  if (range.from >= range.to)
    throw refusal("not_found", `Binance has no closed ${timeframe} bars of ${symbol} in the last ${days} days.`);
  return sliceBars(bars, range);
}
