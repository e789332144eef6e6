import { z } from "zod";
import type { BacktestPerformance } from "@/lib/features/research/backtest/backtest";
import type { Trial } from "@/lib/features/research/evolution/types";
import { gotHoldout } from "@/lib/features/research/runs/card";
import type { LoggedEvolution } from "@/lib/features/research/runs/read-runs";
import { nullableNumber, nullableText } from "./fields";

export const fitnessSchema = z.object({
  sharpe_ratio: z.number().describe("Annual, from every bar's return, after costs."),
  win_rate: z.number(),
  profit_factor: z.number().nullable(),
  total_pnl: z.number().describe("On a fixed stake of 100, so in percent."),
  max_drawdown_pct: z.number(),
  trade_count: z.number(),
  avg_trade_pnl: z.number(),
  avg_holding_bars: z.number(),
  expectancy: z.number(),
  consecutive_losses_max: z.number(),
});
type Fitness = z.output<typeof fitnessSchema>;

const fourPlaces = (value: number): number => Number(value.toFixed(4));

export const fitnessOf = (performance: BacktestPerformance): Fitness => ({
  sharpe_ratio: fourPlaces(performance.sharpe),
  win_rate: fourPlaces(performance.winRate),
  profit_factor: performance.profitFactor === null ? null : fourPlaces(performance.profitFactor),
  total_pnl: fourPlaces(performance.totalReturnPct),
  max_drawdown_pct: fourPlaces(performance.maxDrawdownPct),
  trade_count: performance.trades,
  avg_trade_pnl: fourPlaces(performance.meanTradeReturnPct),
  avg_holding_bars: fourPlaces(performance.meanHoldingBars),
  expectancy: fourPlaces(performance.meanTradeReturnPct),
  consecutive_losses_max: performance.maxConsecutiveLosses,
});

const hypothesisSchema = z.object({
  hypothesis_id: z.string(),
  pattern_name: z.string(),
  pattern: z.looseObject({}),
  generation: z.number(),
  fitness_is: fitnessSchema,
  fitness_oos: fitnessSchema.nullable(),
});

export const reportSchema = z.object({
  run_id: z.string(),
  status: z.enum(["running", "done", "failed", "cancelled", "interrupted"]),
  message: z.string(),
  url: z.string(),
  symbol: nullableText,
  timeframe: nullableText,
  model: nullableText,
  generations: z.number(),
  population_size: z.number(),
  per_generation: z.array(
    z.object({
      generation: z.number(),
      hypotheses_count: z.number(),
      graduated_count: z.number(),
      eliminated_count: z.number(),
      errors: z.array(z.string()),
    }),
  ),
  graduated: z.array(hypothesisSchema.extend({ fitness_holdout: fitnessSchema.nullable(), deflated_sharpe: z.number() })),
  graveyard: z.array(hypothesisSchema.extend({ elimination_reason: z.string() })),
  total_graduated: z.number(),
  total_graveyard: z.number(),
  total_tokens: z.number(),
  total_backtests: z.number(),
  trials_on_data: nullableNumber.describe("With every earlier run on these bars: what the deflation counts."),
  holdout_opened: z.boolean(),
  started_at: z.string(),
  completed_at: nullableText,
});

/** TradeMemory counts generations from 0. */
const hypothesisOf = ({ id, candidate, generation, inSample, outOfSample }: Trial): z.output<typeof hypothesisSchema> => ({
  hypothesis_id: id,
  pattern_name: candidate.name,
  pattern: candidate,
  generation: generation - 1,
  fitness_is: fitnessOf(inSample),
  fitness_oos: outOfSample && fitnessOf(outOfSample),
});

/** An unfinished run gives the generations that it has stored. */
export function reportOf(run: LoggedEvolution, publicUrl: string, eliminatedShown: number): z.output<typeof reportSchema> {
  const { result, settings } = run;
  const { generations = [], graveyard = [] } = result ?? run.state ?? {};
  const graduated = result?.graduated ?? [];
  const sum = (key: "buried" | "tokens"): number => generations.reduce((total, each) => total + each[key], 0);
  const finalistsOf = (generation: number, passed: boolean): number =>
    result?.finalists.filter((each) => each.generation === generation && (each.verdict === "graduated") === passed).length ?? 0;
  return {
    run_id: run.id,
    status: run.status,
    message: run.summary ?? "It is still running. Follow it with evolution_get_log and this run_id; do not start it again.",
    url: `${publicUrl}/research/${run.id}`,
    symbol: run.series?.symbol ?? null,
    timeframe: run.series?.timeframe ?? null,
    model: run.model,
    generations: settings.settings.generations,
    population_size: settings.settings.populationSize,
    per_generation: generations.map(({ generation, tried, buried, errors }) => ({
      generation: generation - 1,
      hypotheses_count: tried,
      graduated_count: finalistsOf(generation, true),
      eliminated_count: buried + finalistsOf(generation, false),
      errors,
    })),
    graduated: graduated.map((each) => ({
      ...hypothesisOf(each),
      fitness_holdout: each.holdout && fitnessOf(each.holdout),
      deflated_sharpe: each.deflatedSharpe,
    })),
    graveyard: graveyard.slice(0, eliminatedShown).map((grave) => ({ ...hypothesisOf(grave), elimination_reason: grave.detail })),
    total_graduated: graduated.length,
    total_graveyard: result?.totalBuried ?? sum("buried"),
    total_tokens: sum("tokens"),
    total_backtests: run.trials,
    trials_on_data: result?.totalTrials ?? null,
    holdout_opened: gotHoldout(run),
    started_at: run.startedAt,
    completed_at: run.status === "done" ? run.endedAt : null,
  };
}
