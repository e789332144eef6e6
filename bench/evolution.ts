// Does the default evolution stay quiet on noise, and find a real edge? Ten years of hourly bars a run.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { backtest } from "@/lib/features/research/backtest/backtest";
import type { StrategyCandidate } from "@/lib/features/research/backtest/candidate";
import { describeRule } from "@/lib/features/research/backtest/describe";
import type { Bars } from "@/lib/features/research/bars/bar";
import { featuresOf } from "@/lib/features/research/bars/features";
import { randomWalk } from "@/lib/features/research/bars/synthetic";
import { evolve } from "@/lib/features/research/evolution/evolve";
import { evolutionSettingsSchema } from "@/lib/features/research/evolution/settings";
import type { EvolutionResult } from "@/lib/features/research/evolution/types";
import { CONFIDENCE } from "@/lib/features/research/statistics/sharpe";
import { plantEdge } from "@/testing/support/planted-edge";

const BARS = 87_600;
const PLANTED_SHARPE = 3;
const MAX_FALSE_SHARE = 0.05;
const MIN_FOUND_SHARE = 0.8;
/** A graduate is the planted edge only if their returns move together this much. */
const MIN_CORRELATION = 0.5;

const { values } = parseArgs({
  options: { runs: { type: "string", default: "100" }, from: { type: "string", default: "1001" }, only: { type: "string" } },
});
const seeds = Array.from({ length: Number(values.runs) }, (_, index) => Number(values.from) + index);
if (seeds.length === 0 || !seeds.every(Number.isInteger) || ![undefined, "noise", "planted"].includes(values.only)) {
  throw new Error("Usage: npm run bench:evolution -- [--runs 100] [--from 1001] [--only noise|planted]");
}

/** The same settings for every run: the search has the bars and nothing else. */
const search = (bars: Bars): Promise<EvolutionResult> =>
  evolve({ bars, settings: evolutionSettingsSchema.parse({}), prior: { trials: 0, holdoutUsed: false } });

const spanOf = (numbers: number[]): string => {
  const sorted = [...numbers].sort((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]?.toFixed(2)}, from ${sorted[0]?.toFixed(2)} to ${sorted.at(-1)?.toFixed(2)}`;
};

function correlationOf(bars: Bars, rules: StrategyCandidate[]): number {
  const features = featuresOf(bars);
  const [a, b] = rules.map((rule) => backtest(bars, features, rule).returns) as [Float64Array, Float64Array];
  const meanOf = (x: Float64Array): number => x.reduce((sum, value) => sum + value, 0) / x.length;
  const covariance = (x: Float64Array, y: Float64Array): number =>
    meanOf(x.map((value, index) => value * (y[index] as number))) - meanOf(x) * meanOf(y);
  return covariance(a, b) / Math.sqrt(covariance(a, a) * covariance(b, b));
}

async function onNoise(): Promise<boolean> {
  let [graduated, opened] = [0, 0];
  const tempting: number[] = [];
  for (const seed of seeds) {
    const result = await search(randomWalk({ seed, bars: BARS }));
    graduated += Number(result.graduated.length > 0);
    opened += Number(result.holdoutOpened);
    tempting.push(result.finalists[0]?.searched.sharpe ?? 0);
  }
  console.log(`Random walks: ${graduated} of ${seeds.length} graduated anything; ${opened} opened the holdout.`);
  console.log(`  Sharpe ratio of the best rule before deflation: ${spanOf(tempting)}`);
  return graduated <= MAX_FALSE_SHARE * seeds.length;
}

async function onPlantedEdges(): Promise<boolean> {
  const [planted, correlations, holdouts]: [number[], number[], number[]] = [[], [], []];
  let bySpread = 0;
  for (const seed of seeds) {
    const { bars, rule, sharpe } = plantEdge(seed, BARS, PLANTED_SHARPE);
    planted.push(sharpe);
    const [best] = (await search(bars)).graduated;
    const correlation = best ? correlationOf(bars, [rule, best.candidate]) : 0;
    if (!best?.holdout || correlation < MIN_CORRELATION) {
      console.log(`  Missed, seed ${seed}: ${describeRule(rule)}`);
      continue;
    }
    correlations.push(correlation);
    holdouts.push(best.holdout.sharpe);
    bySpread += Number(best.deflatedBySpread >= CONFIDENCE);
  }
  console.log(`Planted edges: ${correlations.length} of ${seeds.length} found.`);
  console.log(`  Sharpe ratio planted: ${spanOf(planted)}`);
  console.log(`  Sharpe ratio of the graduate on the holdout: ${spanOf(holdouts)}`);
  console.log(`  Correlation of the two: ${spanOf(correlations)}`);
  console.log(`  Would also pass deflation by the spread of the trials: ${bySpread}`);
  return correlations.length >= MIN_FOUND_SHARE * seeds.length;
}

const quiet = values.only === "planted" || (await onNoise());
const found = values.only === "noise" || (await onPlantedEdges());
const { user, system } = process.cpuUsage();
console.log(`${((user + system) / 1e6).toFixed(0)} s of processor time on ${cpus()[0]?.model}, Node ${process.version}.`);
process.exitCode = quiet && found ? 0 : 1;
