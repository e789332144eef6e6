import { stat } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import type { MarketConditions } from "@/lib/core/memory/market-conditions";
import type { TradeContext } from "@/lib/core/trade";
import { type Bars, TIMEFRAME_MS } from "./bar";
import { cachePathOf, ORIGINS, readCached } from "./cache";
import { barsWith, countUpTo, sliceBars, valueAt } from "./columns";
import { atrOf, contextAt, featuresOf, LABELS, sessionOf } from "./features";

const DAY_MS = TIMEFRAME_MS["1d"];
/** Best first. Finer bars would make a recall, which runs beside the gate, work through too many. */
const TIMEFRAMES_USED = ["1h", "30m", "15m", "4h", "1d"] as const;
/** Enough for every feature but the daily ATR, which takes 15 days with bars. */
const REGIME_BARS = 120;
const ATR_DAYS = 30;
const STALE_AFTER_BARS = 4;
const MAX_BARS_HELD = 1_500_000;

/** From the last bar that had closed by `timeMs`. Null if there is none, or it is too old to describe that time. */
export function conditionsFrom(bars: Bars, timeMs: number): TradeContext | null {
  const barMs = TIMEFRAME_MS[bars.timeframe];
  const to = countUpTo(bars.openTimeMs, timeMs - barMs);
  if (to === 0 || timeMs - (valueAt(bars.openTimeMs, to - 1) + barMs) > STALE_AFTER_BARS * barMs) return null;
  const recent = sliceBars(bars, { from: Math.max(0, to - REGIME_BARS), to });
  const features = featuresOf(recent);
  const from = countUpTo(bars.openTimeMs, timeMs - ATR_DAYS * DAY_MS);
  const month = barsWith(bars, (name) => bars[name].subarray(from, to));
  const last = recent.close.length - 1;
  features.atr_d1[last] = valueAt(atrOf(month, DAY_MS), month.close.length - 1);
  // A trade has a price of its own, which is closer than a bar's.
  const { price: _, ...context } = contextAt(features, last);
  return { ...context, session: LABELS.session[sessionOf(timeMs)] };
}

/** Gives recall its conditions from the bars that are already kept. It never calls Binance. */
export function cachedConditions(cacheDir: string): MarketConditions {
  const held = new LRUCache<string, Bars>({ maxSize: MAX_BARS_HELD, sizeCalculation: (bars) => bars.close.length + 1 });

  async function load(path: string): Promise<Bars | undefined> {
    const file = await stat(path).catch(() => null);
    if (!file) return undefined;
    const version = `${path} ${file.ino} ${file.mtimeMs}`;
    const bars = held.get(version) ?? (await readCached(path))?.bars;
    if (bars) held.set(version, bars);
    return bars;
  }

  return async (symbol) => {
    const paths = TIMEFRAMES_USED.flatMap((timeframe) =>
      ORIGINS.map((origin) => cachePathOf(cacheDir, symbol, timeframe, origin)),
    );
    const series = await Promise.all(paths.map(load));
    return (timeMs) => {
      for (const bars of series) {
        const context = bars && conditionsFrom(bars, timeMs);
        if (context) return context;
      }
      return {};
    };
  };
}
