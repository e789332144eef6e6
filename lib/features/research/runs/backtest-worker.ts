import { parseInput } from "@/lib/core/errors";
import { type BacktestPerformance, backtest, type EquityPoint, equityCurve } from "../backtest/backtest";
import { featuresOf } from "../bars/features";
import { segmentsOf } from "../evolution/segments";
import { deflatedSharpe, momentsOf, shownConfidence } from "../statistics/sharpe";
import { type BacktestRunSettings, backtestRequestSchema } from "./requests";
import { loadBars, type RunWorker } from "./worker";

export interface BacktestResult {
  /** On the bars before the holdout. */
  searched: BacktestPerformance;
  /** This one and every earlier one on the data. */
  totalTrials: number;
  /** The probability that `searched` beats the best of `totalTrials` rules with no edge. */
  deflatedSharpe: number;
  /** Null unless it was asked for and had never been used. */
  holdout: BacktestPerformance | null;
  equity: EquityPoint[];
}

function summaryOf({ searched, totalTrials, deflatedSharpe: deflated, holdout }: BacktestResult, useHoldout: boolean): string {
  const confidence = shownConfidence(deflated);
  const figures = `Sharpe ratio ${searched.sharpe.toFixed(2)}, deflated ${confidence}. Trials counted on this data: ${totalTrials}.`;
  if (holdout) return `${figures} On the holdout, now spent: ${holdout.sharpe.toFixed(2)}.`;
  return `${figures} The holdout ${useHoldout ? "has been used before, so it stayed closed" : "was left out"}.`;
}

export const backtestWorker: RunWorker<BacktestRunSettings, BacktestResult> = {
  async prepare(request, environment) {
    const { bars: source, ...settings } = parseInput(backtestRequestSchema, request);
    const bars = await loadBars(source, environment);
    const label = `${settings.candidate.name} on ${bars.symbol} ${bars.timeframe}`;
    return { label, settings, bars, holdoutFrom: segmentsOf(bars).holdout.from };
  },

  async perform(run) {
    const { candidate, costs, useHoldout } = run.settings;
    const bars = await run.bars();
    const [features, { holdout: kept }] = [featuresOf(bars), segmentsOf(bars)];
    const searched = backtest(bars, features, candidate, costs, { from: 0, to: kept.from });
    await run.saveProgress({ done: 1, total: 1, trials: 1 });

    const prior = await run.prior();
    const opened = useHoldout && !prior.holdoutUsed && !(await run.openHoldout()).holdoutUsed;
    const holdout = opened ? backtest(bars, features, candidate, costs, kept) : null;
    const totalTrials = prior.trials + 1;
    const result = {
      searched: searched.performance,
      totalTrials,
      deflatedSharpe: deflatedSharpe(momentsOf(searched.returns), { trials: totalTrials }),
      holdout: holdout?.performance ?? null,
      equity: equityCurve(bars, Float64Array.from([...searched.returns, ...(holdout?.returns ?? [])])),
    };
    return { result, summary: summaryOf(result, useHoldout) };
  },
};
