import { type IsoTime, iso } from "@/lib/core/time";
import type { Candidate } from "./backtest/candidate";
import type { Bars } from "./bars/bar";
import { barsCacheDir } from "./bars/cache";
import { valueAt } from "./bars/columns";
import { type BarsRequest, fetchBars } from "./bars/fetch-bars";
import { gapsOf } from "./bars/gaps";
import { configuredModel } from "./evolution/configured-model";
import { discover } from "./evolution/discover";
import { modelGenerator } from "./evolution/model-generator";
import { seededSearch } from "./evolution/seeded-search";
import { openModel } from "./models/open-model";

interface MarketJob {
  request: BarsRequest;
  dataDir: string;
}

const barsOf = ({ request, dataDir }: MarketJob): Promise<Bars> =>
  fetchBars(request, { env: process.env, cacheDir: barsCacheDir(dataDir) });

export async function describeMarket(
  job: MarketJob,
): Promise<Pick<Bars, "symbol" | "timeframe" | "source"> & { bars: number; from: IsoTime; lastOpen: IsoTime; gaps: number }> {
  const bars = await barsOf(job);
  const { symbol, timeframe, source, openTimeMs } = bars;
  const [from, lastOpen] = [iso(valueAt(openTimeMs, 0)), iso(valueAt(openTimeMs, openTimeMs.length - 1))];
  return { symbol, timeframe, source, bars: openTimeMs.length, from, lastOpen, gaps: gapsOf(bars).length };
}

export async function discoverPatterns(
  job: MarketJob & { count: number; seed: number; temperature: number },
): Promise<{ candidates: Candidate[]; tokens: number; errors: string[]; model: string | null }> {
  const choice = configuredModel(process.env);
  const model = choice && openModel(choice, process.env);
  const generator = model ? modelGenerator(model, job.temperature) : seededSearch;
  return { ...(await discover(await barsOf(job), generator, job)), model: model?.name ?? null };
}
