import { type Backtest, backtest } from "../backtest/backtest";
import { equityCurve } from "../backtest/equity";
import { CONFIDENCE, deflatedSharpe, luckVariance, momentsOf } from "../statistics";
import { MIN_BACKTEST_TRADES } from "./generation";
import type { EvolutionData, EvolutionState, Finalist, PriorUse, Trial } from "./types";

const FINALISTS = 3;

interface Contender {
  trial: Trial;
  searched: Backtest;
  deflated: number;
  deflatedBySpread: number;
}

/** Deflates the best survivors by every trial, then shows the holdout to those that are left: its only use. */
export function judgeFinalists(data: EvolutionData, state: EvolutionState, prior: PriorUse): Finalist[] {
  const trials = prior.trials + state.triedIds.length;
  const spread = momentsOf(state.triedSharpes).deviation ** 2;
  const contenders = state.survivors.slice(0, FINALISTS).map((trial): Contender => {
    const searched = backtest(data.bars, data.features, trial.candidate, data.costs, { from: 0, to: data.segments.holdout.from });
    const moments = momentsOf(searched.returns);
    const variance = Math.max(luckVariance(moments.observations), spread / searched.performance.periodsPerYear);
    return {
      trial,
      searched,
      deflated: deflatedSharpe(moments, { trials }),
      deflatedBySpread: deflatedSharpe(moments, { trials, variance }),
    };
  });
  const admitted = contenders.filter(({ deflated }) => deflated >= CONFIDENCE);

  return contenders.map((contender): Finalist => {
    const { trial, searched, deflated, deflatedBySpread } = contender;
    const facts = { ...trial, searched: searched.performance, deflatedSharpe: deflated, deflatedBySpread };
    const unopened = { ...facts, holdout: null, holdoutDeflatedSharpe: null, equity: equityCurve(data.bars, searched.returns) };
    const standing = `Deflated Sharpe ratio ${shown(deflated)} after ${trials} ${trials === 1 ? "trial" : "trials"}`;
    if (!admitted.includes(contender)) {
      return { ...unopened, verdict: "explained_by_luck", detail: `${standing}; ${CONFIDENCE} is needed.` };
    }
    if (prior.holdoutUsed) {
      return {
        ...unopened,
        verdict: "holdout_spent",
        detail: `${standing}, but the holdout of these bars has been used. Test it on newer bars.`,
      };
    }
    return { ...facts, ...openHoldout(data, contender, admitted.length) };
  });
}

type HoldoutOutcome = Pick<Finalist, "holdout" | "holdoutDeflatedSharpe" | "equity" | "verdict" | "detail">;

function openHoldout(data: EvolutionData, { trial, searched }: Contender, rivals: number): HoldoutOutcome {
  const { performance, returns } = backtest(data.bars, data.features, trial.candidate, data.costs, data.segments.holdout);
  const deflated = deflatedSharpe(momentsOf(returns), { trials: rivals });
  const whole = new Float64Array(data.bars.close.length);
  whole.set(searched.returns);
  whole.set(returns, data.segments.holdout.from);
  const passed = deflated >= CONFIDENCE && performance.trades >= MIN_BACKTEST_TRADES;
  const figures = `On the holdout: Sharpe ratio ${performance.sharpe.toFixed(2)}, deflated ${shown(deflated)}, trades ${performance.trades}`;
  return {
    holdout: performance,
    holdoutDeflatedSharpe: deflated,
    equity: equityCurve(data.bars, whole),
    verdict: passed ? "graduated" : "failed_holdout",
    detail: passed ? `${figures}.` : `${figures}. It needs a deflated ratio of ${CONFIDENCE} and ${MIN_BACKTEST_TRADES} trades.`,
  };
}

/** Rounded down, so that a near miss never reads as the pass mark. */
const shown = (probability: number): string => (Math.floor(probability * 1e3) / 1e3).toFixed(3);
