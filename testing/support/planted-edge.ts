import { createDice, type Dice } from "@/lib/core/dice";
import { backtest } from "@/lib/features/research/backtest/backtest";
import type { EntryCondition, StrategyCandidate } from "@/lib/features/research/backtest/candidate";
import type { Bars } from "@/lib/features/research/bars/bar";
import { featuresOf } from "@/lib/features/research/bars/features";
import { randomWalk } from "@/lib/features/research/bars/synthetic";

const TOLERANCE = 0.05;
const MAX_ATTEMPTS = 30;
const FIRST_DRIFT = 0.0006;

interface PlantedEdge {
  bars: Bars;
  rule: StrategyCandidate;
  /** Of `rule` over all the bars, after the default costs. */
  sharpe: number;
}

/** A condition, and the same test written without the backtester. */
interface Trigger {
  condition: EntryCondition;
  holds(index: number, bars: Bars): boolean;
}

/** An hourly random walk that drifts for some hours after a time and a trend coincide. The seed picks all of these. */
export function plantEdge(seed: number, count: number, targetSharpe: number): PlantedEdge {
  // Not the walk's own stream of numbers.
  const dice = createDice(seed + 1_000_000);
  const triggers = [timeTrigger(dice), trendTrigger(dice)];
  const direction = dice.pick(["long", "short"] as const);
  const hold = dice.between(3, 12);
  const rule: StrategyCandidate = {
    name: "Planted",
    description: "",
    entry_condition: { direction, conditions: triggers.map(({ condition }) => condition) },
    exit_condition: { max_holding_bars: hold },
  };

  let size = FIRST_DRIFT;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    let until = 0;
    const drift = (index: number, made: Bars): number => {
      if (index >= until && index > 24 && triggers.every(({ holds }) => holds(index - 1, made))) until = index + hold;
      return index >= until ? 0 : direction === "long" ? size : -size;
    };
    const bars = randomWalk({ seed, bars: count, drift });
    const { sharpe, trades, periods, periodsPerYear, volatilityPct } = backtest(bars, featuresOf(bars), rule).performance;
    if (Math.abs(sharpe - targetSharpe) <= TOLERANCE) return { bars, rule, sharpe };
    const heldPerYear = (trades * hold * periodsPerYear) / periods;
    size += ((targetSharpe - sharpe) * volatilityPct) / 100 / heldPerYear;
  }
  throw new Error(`No drift gave seed ${seed} a Sharpe ratio of ${targetSharpe}.`);
}

function timeTrigger(dice: Dice): Trigger {
  const timeOf = (index: number, bars: Bars): Date => new Date(bars.openTimeMs[index] as number);
  if (dice.chance(30)) {
    const day = dice.between(0, 6);
    return {
      condition: { field: "day_of_week", op: "eq", value: day },
      holds: (index, bars) => timeOf(index, bars).getUTCDay() === (day + 1) % 7,
    };
  }
  const first = dice.between(0, 20);
  const last = first + dice.between(0, 3);
  return {
    condition: { field: "hour_utc", op: "between", value: [first, last] },
    holds: (index, bars) => timeOf(index, bars).getUTCHours() >= first && timeOf(index, bars).getUTCHours() <= last,
  };
}

function trendTrigger(dice: Dice): Trigger {
  const hours = dice.pick([12, 24] as const);
  const op = dice.pick(["gt", "lt"] as const);
  const value = (dice.between(0, 150) / 100) * (op === "gt" ? 1 : -1);
  return {
    condition: { field: `trend_${hours}h_pct`, op, value },
    holds(index, { close }) {
      const trend = ((close[index] as number) / (close[index - hours] as number) - 1) * 100;
      return op === "gt" ? trend > value : trend < value;
    },
  };
}
