import { iso } from "@/lib/core/time";
import { parseCandidates } from "./backtest/candidate";
import type { Bars } from "./bars/bar";
import { barsCacheDir } from "./bars/cache";
import { valueAt } from "./bars/columns";
import { featuresOf } from "./bars/features";
import { type BarsRequest, fetchBars } from "./bars/fetch-bars";
import { gapsOf } from "./bars/summary";
import { configuredModel } from "./evolution/configured-model";
import { summariseFields } from "./evolution/fields";
import { modelGenerator } from "./evolution/model-generator";
import { seededSearch } from "./evolution/seeded-search";
import { segmentsOf } from "./evolution/segments";
import type { CandidateGenerator } from "./evolution/types";
import { openModel } from "./models/open-model";

interface MarketJob {
  request: BarsRequest;
  dataDir: string;
}

const barsOf = ({ request, dataDir }: MarketJob): Promise<Bars> =>
  fetchBars(request, { env: process.env, cacheDir: barsCacheDir(dataDir) });

export async function describeMarket(job: MarketJob) {
  const bars = await barsOf(job);
  const { symbol, timeframe, source, openTimeMs } = bars;
  const [from, lastOpen] = [iso(valueAt(openTimeMs, 0)), iso(valueAt(openTimeMs, openTimeMs.length - 1))];
  return { symbol, timeframe, source, bars: openTimeMs.length, from, lastOpen, gaps: gapsOf(bars).length };
}

/** Candidates from the in-sample bars. None is backtested, so none is a trial yet. */
export async function discoverCandidates({
  count,
  seed,
  temperature,
  ...job
}: MarketJob & { count: number; seed: number; temperature: number }) {
  const choice = configuredModel(process.env);
  const model = choice && openModel(choice, process.env);
  const generator: CandidateGenerator = model ? modelGenerator(model, temperature) : seededSearch;
  const bars = await barsOf(job);
  const fields = summariseFields(featuresOf(bars), segmentsOf(bars).inSample);
  const start = { generation: 1, parents: [], graveyard: [], wasTried: () => false };
  const { tokens = 0, errors = [], ...generated } = await generator({ ...start, count, seed, timeframe: bars.timeframe, fields });
  const { candidates, problems } = parseCandidates(generated.candidates.slice(0, count));
  return { candidates, tokens, errors: [...errors, ...problems], model: model?.name ?? null };
}
