import { onTestFinished, vi } from "vitest";
import { TIMEFRAME_MS } from "@/lib/features/research/bars/bar";
import { randomWalk, type WalkOptions } from "@/lib/features/research/bars/synthetic";
import { startFakeKlines } from "../fakes/fake-klines";
import { connectHttp, serveHere } from "./mcp-client";
import { openScratch } from "./scratch";

const HOUR_MS = TIMEFRAME_MS["1h"];
const BARS = 3600;

export type Market = Awaited<ReturnType<typeof serveMarket>>;

/** An agent on a server whose Binance is a fake with 150 days of BTCUSDT. Jobs inherit this process's environment. */
export async function serveMarket(env: Record<string, string> = {}, drift?: WalkOptions["drift"]) {
  const startMs = (Math.floor(Date.now() / HOUR_MS) - BARS + 2) * HOUR_MS;
  const binance = await startFakeKlines(randomWalk({ seed: 1, bars: BARS, symbol: "BTCUSDT", startMs, drift }));
  for (const [name, value] of Object.entries({ COUNTERSIGN_EVOLUTION_MODEL: "", ...binance.env, ...env }))
    vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await binance.close();
  });
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const key = await scratch.addKey("agent", "A");
  const server = await serveHere(scratch.env);
  return { scratch, key, server, ...(await connectHttp(`${server.origin}/mcp`, key)) };
}
