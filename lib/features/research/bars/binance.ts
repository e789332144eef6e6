import { z } from "zod";
import { isRefusal, refusal } from "@/lib/core/errors";
import { iso, SECOND_MS } from "@/lib/core/time";
import { address } from "@/lib/venues/common/environment";
import type { SyncContext } from "@/lib/venues/common/history-source";
import { venueCaller } from "@/lib/venues/common/retrying-caller";
import { TIMEFRAME_MS, type Timeframe } from "./bar";
import { type BarRow, faultOf } from "./columns";

const PAGE = 1000;
/** Of the 6,000 a minute that one IP address has. */
const WEIGHT_TAKEN = 4800;

const figure = z.string().min(1).transform(Number);
const pageSchema = z.array(z.tuple([z.int(), figure, figure, figure, figure, figure], z.unknown())).max(PAGE);

interface BinanceBars {
  /** Names the address, so that a test network's bars are never taken for the real ones. */
  source: string;
  /** Pages of the bars that open in this time and have closed by Binance's own clock. */
  pages(fromMs: number, beforeMs: number): AsyncGenerator<BarRow[]>;
}

export function binanceBars(symbol: string, timeframe: Timeframe, context: SyncContext): BinanceBars {
  const origin = address("COUNTERSIGN_BINANCE_URL", context.env.COUNTERSIGN_BINANCE_URL, "https://api.binance.com");
  const pauseSeconds = (headers: Headers): number =>
    Number(headers.get("x-mbx-used-weight-1m")) >= WEIGHT_TAKEN ? 60 - (Math.floor(context.clock.nowMs() / SECOND_MS) % 60) : 0;
  const call = venueCaller({ name: "Binance", secrets: [], pauseSeconds }, context);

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
  return { source: `Binance spot (${new URL(origin).host})`, pages };
}
