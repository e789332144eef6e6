import { type Bars, TIMEFRAME_MS } from "@/lib/features/research/bars/bar";
import { valueAt } from "@/lib/features/research/bars/columns";
import { type FakeServer, startFakeServer } from "./fake-server";

export type FakeKlines = FakeServer & { env: { COUNTERSIGN_BINANCE_URL: string } };

/** A fake of Binance's public market data, which serves `bars`. Like the real one, it shows the bar that is still open. */
export async function startFakeKlines(bars: Bars, nowMs: () => number = Date.now): Promise<FakeKlines> {
  const server = await startFakeServer(({ url: { pathname, searchParams: query } }) => {
    if (pathname === "/api/v3/time") return { status: 200, body: { serverTime: nowMs() } };
    if (pathname !== "/api/v3/klines") return { status: 404, body: null };
    if (query.get("symbol") !== bars.symbol) return { status: 400, body: { code: -1121, msg: "Invalid symbol." } };
    if (query.get("interval") !== bars.timeframe) return { status: 400, body: { code: -1120, msg: "Invalid interval." } };
    const [fromMs, toMs] = [Number(query.get("startTime")), Math.min(Number(query.get("endTime") ?? nowMs()), nowMs())];
    const body = [...bars.openTimeMs.entries()]
      .filter(([, openMs]) => openMs >= fromMs && openMs <= toMs)
      .slice(0, Math.min(1000, Number(query.get("limit") ?? 500)))
      .map(([index, openMs]) => {
        const figures = [bars.open, bars.high, bars.low, bars.close, bars.volume].map((column) => `${valueAt(column, index)}`);
        return [openMs, ...figures, openMs + TIMEFRAME_MS[bars.timeframe] - 1, "0", 0, "0", "0", "0"];
      });
    return { status: 200, body };
  });
  return { ...server, env: { COUNTERSIGN_BINANCE_URL: server.url } };
}
