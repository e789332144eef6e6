import { describeProblems, problemsOf } from "@/lib/core/errors";
import { type IsoTime, iso } from "@/lib/core/time";
import { candidateSchema, type StrategyCandidate } from "./backtest/candidate";
import type { Bars } from "./bars/bar";
import { barsCacheDir } from "./bars/cache";
import { valueAt } from "./bars/columns";
import { featuresOf } from "./bars/features";
import { type BarsRequest, fetchBars } from "./bars/fetch-bars";
import { gapsOf } from "./bars/gaps";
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

export async function describeMarket(
  job: MarketJob,
): Promise<Pick<Bars, "symbol" | "timeframe" | "source"> & { bars: number; from: IsoTime; lastOpen: IsoTime; gaps: number }> {
  const bars = await barsOf(job);
  const { symbol, timeframe, source, openTimeMs } = bars;
  const [from, lastOpen] = [iso(valueAt(openTimeMs, 0)), iso(valueAt(openTimeMs, openTimeMs.length - 1))];
  return { symbol, timeframe, source, bars: openTimeMs.length, from, lastOpen, gaps: gapsOf(bars).length };
}

export async function discoverCandidates(
  job: MarketJob & { count: number; seed: number; temperature: number },
): Promise<{ candidates: StrategyCandidate[]; tokens: number; errors: string[]; model: string | null }> {
  const choice = configuredModel(process.env);
  const model = choice && openModel(choice, process.env);
  const generator = model ? modelGenerator(model, job.temperature) : seededSearch;
  return { ...(await discover(await barsOf(job), generator, job)), model: model?.name ?? null };
}

/** Candidates from the in-sample bars. None is backtested, so none is a trial yet. */
async function discover(
  bars: Bars,
  generator: CandidateGenerator,
  { count, seed }: { count: number; seed: number },
): Promise<{ candidates: StrategyCandidate[]; tokens: number; errors: string[] }> {
  const fields = summariseFields(featuresOf(bars), segmentsOf(bars).inSample);
  const start = { generation: 1, parents: [], graveyard: [], wasTried: () => false };
  const generated = await generator({ ...start, count, seed, timeframe: bars.timeframe, fields });
  const candidates: StrategyCandidate[] = [];
  const errors = [...(generated.errors ?? [])];
  for (const [index, given] of generated.candidates.slice(0, count).entries()) {
    const parsed = candidateSchema.safeParse(given);
    if (parsed.success) candidates.push(parsed.data);
    else errors.push(`Candidate ${index + 1}: ${describeProblems(problemsOf(parsed.error))}`);
  }
  return { candidates, tokens: generated.tokens ?? 0, errors };
}
