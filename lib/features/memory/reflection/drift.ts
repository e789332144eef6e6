import { type Decimal, type DecimalLike, type DecimalText, dec, median, text } from "@/lib/core/decimal";
import { groupBy, holdMsOf } from "@/lib/features/history";
import { chanceOfExcess, type Share } from "./fisher";
import { dayOf } from "./period";
import { lost, type ReflectedTrade, won } from "./summary";
import { LEAST_COMPARED, LEAST_DRIFT_FACTOR, MOST_CHANCE } from "./thresholds";

type Values = (trades: readonly ReflectedTrade[], timezone: string) => (DecimalLike | null | undefined)[];

const HABITS = {
  size: (trades) => trades.map(({ size }) => size),
  winner_hold_ms: (trades) => trades.filter(won).map(holdMsOf),
  loser_hold_ms: (trades) => trades.filter(lost).map(holdMsOf),
  confidence: (trades) => trades.map(({ confidence }) => confidence),
  trades_per_day: (trades, timezone) =>
    [...groupBy(trades, ({ closedAt }) => dayOf(closedAt, timezone)).values()].map((day) => day.length),
} satisfies Record<string, Values>;
export type Habit = keyof typeof HABITS;

export interface HabitSample {
  samples: number;
  median: DecimalText | null;
}

export interface Drift {
  habit: Habit;
  period: HabitSample;
  baseline: HabitSample;
  finding: "rose" | "fell" | "no_clear_change" | "too_few";
  chance: number | null;
}

/** Mood's median test, two-sided. Values often tie at the median, so those above it and those below it are each tried. */
function chanceOfShift(higher: Decimal[], lower: Decimal[]): number {
  const middle = median([...higher, ...lower]) ?? 0;
  const beyond = (values: Decimal[], side: 1 | -1): Share => ({
    count: values.filter((value) => value.cmp(middle) === side).length,
    of: values.length,
  });
  const above = chanceOfExcess(beyond(higher, 1), beyond(lower, 1));
  const below = chanceOfExcess(beyond(lower, -1), beyond(higher, -1));
  return Math.min(1, 2 * Math.min(above, below));
}

function compare(habit: Habit, now: Decimal[], before: Decimal[]): Drift {
  const [isNow, wasBefore] = [median(now), median(before)];
  const figures = {
    habit,
    period: { samples: now.length, median: isNow && text(isNow) },
    baseline: { samples: before.length, median: wasBefore && text(wasBefore) },
  };
  if (!isNow || !wasBefore || Math.min(now.length, before.length) < LEAST_COMPARED)
    return { ...figures, finding: "too_few", chance: null };
  const rose = isNow.gt(wasBefore);
  const chance = rose ? chanceOfShift(now, before) : chanceOfShift(before, now);
  const [high, low] = rose ? [isNow, wasBefore] : [wasBefore, isNow];
  const drifted = chance <= MOST_CHANCE && high.gt(low) && high.gte(low.times(LEAST_DRIFT_FACTOR));
  if (!drifted) return { ...figures, finding: "no_clear_change", chance };
  return { ...figures, finding: rose ? "rose" : "fell", chance };
}

export function driftOf(period: readonly ReflectedTrade[], baseline: readonly ReflectedTrade[], timezone: string): Drift[] {
  return (Object.entries(HABITS) as [Habit, Values][]).map(([habit, values]) => {
    const known = (trades: readonly ReflectedTrade[]): Decimal[] =>
      values(trades, timezone).flatMap((value) => (value === null || value === undefined ? [] : [dec(value)]));
    return compare(habit, known(period), known(baseline));
  });
}
