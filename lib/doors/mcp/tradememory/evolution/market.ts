import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { defineTool } from "@/lib/doors/mcp/tool";
import { runJob } from "@/lib/features/jobs/run-job";
import { candidateId } from "@/lib/features/research/backtest/candidate-id";
import { RESEARCH_JOBS } from "@/lib/features/research/jobs";
import { MARKET_FIELDS, seed, WORKS } from "./arguments";

const MAX_JOBS_AT_ONCE = 2;
const MAX_PATTERNS = 30;
const LIMIT_MS = 300_000;

let jobsUnderWay = 0;

/** Each job is a process, so a caller must not be able to start them without end. */
async function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
  if (jobsUnderWay >= MAX_JOBS_AT_ONCE)
    throw refusal("rate_limited", `${MAX_JOBS_AT_ONCE} calls are loading bars. Try again when one has ended.`);
  jobsUnderWay += 1;
  try {
    return await job();
  } finally {
    jobsUnderWay -= 1;
  }
}

export const fetchMarketData = defineTool({
  ...WORKS,
  name: "evolution_fetch_market_data",
  title: "Load market bars",
  description:
    "Loads a pair's closed bars from Binance into the server's cache, and says how many there are. It gives no prices.",
  input: z.strictObject(MARKET_FIELDS),
  output: z.object({
    symbol: z.string(),
    timeframe: z.string(),
    bars_count: z.number(),
    start_date: z.string(),
    end_date: z.string(),
    source: z.string(),
    gap_count: z.number(),
  }),
  async handle({ config: { dataDir } }, { input: request }) {
    const { symbol, timeframe, source, bars, from, lastOpen, gaps } = await inTurn(() =>
      runJob(RESEARCH_JOBS, "describeMarket", { request, dataDir }, { limitMs: LIMIT_MS, command: "countersign research bars" }),
    );
    return { symbol, timeframe, bars_count: bars, start_date: from, end_date: lastOpen, source, gap_count: gaps };
  },
});

export const discoverPatterns = defineTool({
  ...WORKS,
  name: "evolution_discover_patterns",
  title: "Suggest trading rules",
  description:
    "Suggests rules for evolution_run_backtest, from the server's model or, without one, from a seeded search. " +
    "They are untested guesses.",
  input: z.strictObject({
    ...MARKET_FIELDS,
    count: z.number().int().min(1).max(MAX_PATTERNS).default(5),
    temperature: z.number().min(0).max(2).default(0.7).describe("Used only by a model."),
    seed,
  }),
  output: z.object({
    patterns: z.array(z.looseObject({ pattern_id: z.string(), name: z.string() })),
    tokens_used: z.number(),
    count: z.number(),
    errors: z.array(z.string()),
    model: z.string().nullable(),
  }),
  async handle({ config: { dataDir } }, { input: { symbol, timeframe, days, ...options } }) {
    const job = { request: { symbol, timeframe, days }, dataDir, ...options };
    const { candidates, tokens, errors, model } = await inTurn(() =>
      runJob(RESEARCH_JOBS, "discoverPatterns", job, { limitMs: LIMIT_MS, command: "countersign research evolve" }),
    );
    const patterns = candidates.map((candidate) => ({ pattern_id: candidateId(candidate), ...candidate }));
    return { patterns, tokens_used: tokens, count: patterns.length, errors, model };
  },
});
