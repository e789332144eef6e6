import type { Bars } from "../bars/bar";
import { barsCacheDir } from "../bars/cache";
import { fetchBars } from "../bars/fetch-bars";
import { readBarsFile } from "../bars/read-file";
import type { BarsSource } from "./requests";
import type { RunEnvironment } from "./worker";

export async function loadBars(source: BarsSource, { desk, dataDir, signal }: RunEnvironment): Promise<Bars> {
  if (source.kind === "binance") return fetchBars(source, { env: desk.env, cacheDir: barsCacheDir(dataDir), signal });
  const { name, text, symbol, timeframe, timezone } = source;
  return readBarsFile(Buffer.from(text), name, { symbol, timeframe, timezone });
}
