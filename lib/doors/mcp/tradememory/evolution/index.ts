import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import type { Tool } from "@/lib/doors/mcp/tool";
import { defineTool } from "@/lib/doors/mcp/tool";
import { candidateId } from "@/lib/features/research/backtest/candidate-id";
import type { BacktestResult } from "@/lib/features/research/runs/backtest-worker";
import { readRun } from "@/lib/features/research/runs/read-runs";
import type { BacktestRequest } from "@/lib/features/research/runs/requests";
import { MARKET_FIELDS, patternSchema, WORKS } from "./arguments";
import { evolveStrategy, getLog } from "./evolve";
import { fitnessOf, fitnessSchema } from "./fitness";
import { discoverPatterns, fetchMarketData } from "./market";

const runBacktest = defineTool({
  ...WORKS,
  name: "evolution_run_backtest",
  title: "Backtest one rule",
  description:
    "Backtests a rule with fees and slippage on the first 70% of the bars; the rest is a holdout. Each call counts as a " +
    "trial on this data. Judge by `deflated_sharpe`, not `sharpe_ratio`: under 0.95, luck explains the result.",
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
  async handle({ research, desk, clock, publicUrl }, { actor, input: { pattern_dict: candidate, ...market } }) {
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

export const EVOLUTION_TOOLS: readonly Tool[] = [fetchMarketData, discoverPatterns, runBacktest, evolveStrategy, getLog];
