import { dayOf } from "@/lib/core/calendar";
import { type Decimal, type DecimalLike, type DecimalText, dec, median, text } from "@/lib/core/decimal";
import { groupBy } from "@/lib/core/records";
import { holdMsOf } from "@/lib/features/history";
import { lost, type PeriodSummary, type ReflectedTrade, summaryOf, won } from "./summary";
import { MAX_CHANGE_CHANCE, MIN_COMPARED, MIN_DRIFT_FACTOR } from "./thresholds";

interface Share {
  count: number;
  of: number;
}

function logChoose(n: number, k: number): number {
  let total = 0;
  for (let step = 1; step <= Math.min(k, n - k); step++) total += Math.log((n - step + 1) / step);
  return total;
}

/** Fisher's exact test, one-sided: the chance of a share this high in `a`, if both samples had the same rate. */
export function chanceOfExcess(a: Share, b: Share): number {
  const hits = a.count + b.count;
  let logTerm = logChoose(a.of, a.count) + logChoose(b.of, b.count) - logChoose(a.of + b.of, hits);
  let tail = 0;
  for (let inA = a.count; inA <= Math.min(a.of, hits); inA++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((a.of - inA) / (inA + 1)) + Math.log((hits - inA) / (b.of - hits + inA + 1));
  }
  return Math.min(1, tail);
}

type Values = (trades: readonly ReflectedTrade[], timezone: string) => (DecimalLike | null | undefined)[];

const HABITS = {
  size: (trades) => trades.map(({ size }) => size),
  winner_hold_ms: (trades) => trades.filter(won).map(holdMsOf),
  loser_hold_ms: (trades) => trades.filter(lost).map(holdMsOf),
  confidence: (trades) => trades.map(({ confidence }) => confidence),
  trades_per_day: (trades, timezone) =>
    [...groupBy(trades, ({ closedAt }) => dayOf(closedAt, timezone)).values()].map((day) => day.length),
} satisfies Record<string, Values>;
export type HabitName = keyof typeof HABITS;

export interface HabitSample {
  samples: number;
  median: DecimalText | null;
}

export interface Drift {
  habit: HabitName;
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

function compare(habit: HabitName, now: Decimal[], before: Decimal[]): Drift {
  const [isNow, wasBefore] = [median(now), median(before)];
  const figures = {
    habit,
    period: { samples: now.length, median: isNow && text(isNow) },
    baseline: { samples: before.length, median: wasBefore && text(wasBefore) },
  };
  if (!isNow || !wasBefore || Math.min(now.length, before.length) < MIN_COMPARED)
    return { ...figures, finding: "too_few", chance: null };
  const rose = isNow.gt(wasBefore);
  const chance = rose ? chanceOfShift(now, before) : chanceOfShift(before, now);
  const [high, low] = rose ? [isNow, wasBefore] : [wasBefore, isNow];
  const drifted = chance <= MAX_CHANGE_CHANCE && high.gt(low) && high.gte(low.times(MIN_DRIFT_FACTOR));
  if (!drifted) return { ...figures, finding: "no_clear_change", chance };
  return { ...figures, finding: rose ? "rose" : "fell", chance };
}

export function driftOf(period: readonly ReflectedTrade[], baseline: readonly ReflectedTrade[], timezone: string): Drift[] {
  return (Object.entries(HABITS) as [HabitName, Values][]).map(([habit, values]) => {
    const known = (trades: readonly ReflectedTrade[]): Decimal[] =>
      values(trades, timezone).flatMap((value) => (value === null || value === undefined ? [] : [dec(value)]));
    return compare(habit, known(period), known(baseline));
  });
}

export interface StrategyReview {
  /** Null for the trades that name none, as a broker's export does not. */
  strategy: string | null;
  period: PeriodSummary;
  baseline: PeriodSummary;
  finding: "decayed" | "no_clear_decay" | "too_few";
  /** Of a win rate this far down, had nothing changed. */
  chance: number | null;
}

function review(strategy: string | null, period: PeriodSummary, baseline: PeriodSummary): StrategyReview {
  if (Math.min(period.trades, baseline.trades) < MIN_COMPARED)
    return { strategy, period, baseline, finding: "too_few", chance: null };
  const chance = chanceOfExcess({ count: baseline.wins, of: baseline.trades }, { count: period.wins, of: period.trades });
  // Fewer but larger wins are not decay.
  const earnsLess = dec(period.net).times(baseline.trades).lt(dec(baseline.net).times(period.trades));
  return { strategy, period, baseline, chance, finding: chance <= MAX_CHANGE_CHANCE && earnsLess ? "decayed" : "no_clear_decay" };
}

/** Each strategy of the period against its own past: the decayed first, then the worst net. */
export function reviewStrategies(period: readonly ReflectedTrade[], baseline: readonly ReflectedTrade[]): StrategyReview[] {
  const strategyOf = ({ strategy }: ReflectedTrade): string | null => strategy ?? null;
  const before = groupBy(baseline, strategyOf);
  return [...groupBy(period, strategyOf)]
    .map(([strategy, trades]) => review(strategy, summaryOf(trades), summaryOf(before.get(strategy) ?? [])))
    .sort((a, b) => Number(b.finding === "decayed") - Number(a.finding === "decayed") || dec(a.period.net).cmp(b.period.net));
}
