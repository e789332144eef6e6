import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";
import { type Context, type Operation, operation, READS, WRITES } from "@/lib/doors/operations/operation";
import { candidateSchema, type StrategyCandidate } from "@/lib/features/research/backtest/candidate";
import { candidateId } from "@/lib/features/research/backtest/describe";
import { timeframeSchema } from "@/lib/features/research/bars/bar";
import { configuredModel } from "@/lib/features/research/evolution/configured-model";
import { evolutionSettingsSchema } from "@/lib/features/research/evolution/settings";
import { describeMarketAsJob, discoverCandidatesAsJob } from "@/lib/features/research/market-calls";
import type { BacktestResult } from "@/lib/features/research/runs/backtest-worker";
import { readRun } from "@/lib/features/research/runs/read-runs";
import type { BacktestRequest, EvolutionRequest } from "@/lib/features/research/runs/requests";
import { fitnessOf, fitnessSchema, reportOf, reportSchema } from "./evolution-report";
import { optional } from "./fields";

/** They call Binance, may spend the server's model key, and add to the trials that everyone's results are deflated by. */
const RUNS_RESEARCH = { ...WRITES, openWorldHint: true };

const MARKET_FIELDS = {
  symbol: labelSchema.describe("A Binance spot pair, such as BTCUSDT."),
  timeframe: timeframeSchema.default("1h"),
  days: z.number().int().min(1).default(90),
};

const seedField = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1)
  .default(1)
  .describe("Of the seeded search: another seed gives other candidates.");

const bound = z.number().nullish();
const withBounds = candidateSchema.extend({
  validity_conditions: candidateSchema.shape.validity_conditions
    .unwrap()
    .unwrap()
    .extend({ min_atr_d1: bound, max_atr_d1: bound, min_trend_12h_pct: bound, max_trend_12h_pct: bound })
    .nullish(),
});

/** TradeMemory's patterns have four bounds among their validity conditions. Each is one more condition of entry. */
export const patternSchema = withBounds.transform(({ validity_conditions, entry_condition, ...rest }): StrategyCandidate => {
  const { min_atr_d1, max_atr_d1, min_trend_12h_pct, max_trend_12h_pct, ...labels } = validity_conditions ?? {};
  const bounds = (
    [
      ["atr_d1", "gte", min_atr_d1],
      ["atr_d1", "lte", max_atr_d1],
      ["trend_12h_pct", "gte", min_trend_12h_pct],
      ["trend_12h_pct", "lte", max_trend_12h_pct],
    ] as const
  ).flatMap(([field, op, value]) => (typeof value === "number" ? [{ field, op, value }] : []));
  const conditions = [...entry_condition.conditions, ...bounds];
  return { ...rest, entry_condition: { ...entry_condition, conditions }, validity_conditions: labels };
});

const MAX_PATTERNS = 30;

const fetchMarketData = operation({
  permission: "propose",
  mcp: {
    name: "evolution_fetch_market_data",
    title: "Load market bars",
    description:
      "Loads a pair's closed bars from Binance into the server's cache, and says how many there are. It gives no prices.",
    annotations: RUNS_RESEARCH,
  },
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
  async run({ config: { dataDir } }, request) {
    const { symbol, timeframe, source, bars, from, lastOpen, gaps } = await describeMarketAsJob({ request, dataDir });
    return { symbol, timeframe, bars_count: bars, start_date: from, end_date: lastOpen, source, gap_count: gaps };
  },
});

const discoverPatterns = operation({
  permission: "propose",
  mcp: {
    name: "evolution_discover_patterns",
    title: "Suggest trading rules",
    description:
      "Suggests rules for evolution_run_backtest, from the server's model or, without one, from a seeded search. " +
      "They are untested guesses.",
    annotations: RUNS_RESEARCH,
  },
  input: z.strictObject({
    ...MARKET_FIELDS,
    count: z.number().int().min(1).max(MAX_PATTERNS).default(5),
    temperature: z.number().min(0).max(2).default(0.7).describe("Used only by a model."),
    seed: seedField,
  }),
  output: z.object({
    patterns: z.array(z.looseObject({ pattern_id: z.string(), name: z.string() })),
    tokens_used: z.number(),
    count: z.number(),
    errors: z.array(z.string()),
    model: z.string().nullable(),
  }),
  async run({ config: { dataDir } }, { symbol, timeframe, days, ...options }) {
    const job = { request: { symbol, timeframe, days }, dataDir, ...options };
    const { candidates, tokens, errors, model } = await discoverCandidatesAsJob(job);
    const patterns = candidates.map((candidate) => ({ pattern_id: candidateId(candidate), ...candidate }));
    return { patterns, tokens_used: tokens, count: patterns.length, errors, model };
  },
});

/** The official clients give up on a call after 60 seconds. */
const MAX_WAIT_SECONDS = 45;
const MAX_RUNS_LISTED = 20;
const ELIMINATED_SHOWN_OF_ONE_RUN = 30;
const ELIMINATED_SHOWN_IN_A_LIST = 3;

const logSchema = z.object({ runs: z.array(reportSchema), total_runs: z.number() });

async function logOf(context: Context, which: { id?: string; limit: number }): Promise<z.output<typeof logSchema>> {
  const { runs, total } = await context.queries.run("readEvolutionLog", context.actor, {
    ...which,
    nowMs: context.clock.nowMs(),
  });
  const eliminatedShown = which.id === undefined ? ELIMINATED_SHOWN_IN_A_LIST : ELIMINATED_SHOWN_OF_ONE_RUN;
  return { runs: runs.map((run) => reportOf(run, context.publicUrl(), eliminatedShown)), total_runs: total };
}

const evolveStrategy = operation({
  permission: "propose",
  mcp: {
    name: "evolution_evolve_strategy",
    title: "Evolve trading rules",
    description:
      "Generates, backtests, selects and mutates rules. One graduates only if it beats the luck of every trial ever run on " +
      "these bars and then passes a holdout that is used once, so running it again makes graduating harder. Usually nothing " +
      'graduates. If `status` is "running", follow it with evolution_get_log.',
    annotations: RUNS_RESEARCH,
  },
  input: z.strictObject({
    ...MARKET_FIELDS,
    generations: evolutionSettingsSchema.shape.generations.unwrap().default(3),
    population_size: evolutionSettingsSchema.shape.populationSize.unwrap().default(10),
    seed: seedField,
    wait_seconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(MAX_WAIT_SECONDS).describe("How long to wait for its end."),
  }),
  output: reportSchema,
  async run(context, { symbol, timeframe, days, generations, population_size, seed, wait_seconds }) {
    const request: EvolutionRequest = {
      bars: { kind: "binance", symbol, timeframe, days },
      settings: { generations, populationSize: population_size, seed },
      model: configuredModel(context.desk.env),
    };
    const waited = delay(wait_seconds * 1000, undefined, { ref: false });
    const id = await context.research.start(context.actor, { kind: "evolution", request });
    await Promise.race([context.research.ended(id), waited]);
    return reportSchema.parse((await logOf(context, { id, limit: 1 })).runs[0]);
  },
});

const getLog = operation({
  permission: "read",
  mcp: {
    name: "evolution_get_log",
    title: "List evolutions",
    description:
      "Gives the stored evolutions, newest first, with those still running. `run_id` gives one, with more of its graveyard.",
    annotations: READS,
  },
  input: z.strictObject({
    run_id: optional(z.string().min(1).max(80)),
    limit: z.number().int().min(1).max(MAX_RUNS_LISTED).default(10),
  }),
  output: logSchema,
  run: (context, { run_id, limit }) => logOf(context, { id: run_id, limit }),
});

const runBacktest = operation({
  permission: "propose",
  mcp: {
    name: "evolution_run_backtest",
    title: "Backtest one rule",
    description:
      "Backtests a rule with fees and slippage on the first 70% of the bars; the rest is a holdout. Each call counts as a " +
      "trial on this data. Judge by `deflated_sharpe`, not `sharpe_ratio`: under 0.95, luck explains the result.",
    annotations: RUNS_RESEARCH,
  },
  input: z.strictObject({
    pattern_dict: patternSchema,
    ...MARKET_FIELDS,
    symbol: MARKET_FIELDS.symbol.default("BTCUSDT"),
  }),
  output: fitnessSchema.extend({
    pattern_id: z.string(),
    pattern_name: z.string(),
    deflated_sharpe: z.number().nullable(),
    trials_on_data: z.number(),
    run_id: z.string(),
    message: z.string().nullable(),
    url: z.string(),
  }),
  async run({ research, desk, clock, publicUrl, actor }, { pattern_dict: candidate, ...market }) {
    const request: BacktestRequest = { bars: { kind: "binance", ...market }, candidate };
    const id = await research.start(actor, { kind: "backtest", request });
    await research.ended(id);
    const { result, status, summary } = await readRun<unknown, BacktestResult>(desk.db, actor, { id, nowMs: clock.nowMs() });
    if (!result) throw refusal("state_unavailable", `Backtest ${id} did not finish (${status}). ${summary}`);
    return {
      pattern_id: candidateId(candidate),
      pattern_name: candidate.name,
      ...fitnessOf(result.searched),
      deflated_sharpe: result.deflatedSharpe,
      trials_on_data: result.totalTrials,
      run_id: id,
      message: summary,
      url: `${publicUrl()}/research/${id}`,
    };
  },
});

export const EVOLUTION_OPERATIONS: readonly Operation[] = [
  fetchMarketData,
  discoverPatterns,
  runBacktest,
  evolveStrategy,
  getLog,
];
