import { refusal } from "@/lib/core/errors";
import { DAY_MS } from "@/lib/core/time";

export const YEAR_MS = 365.25 * DAY_MS;
const MAX_OBSERVATIONS = 250_000;

export interface RegimeGroups {
  basis: "regime column" | "benchmark trend" | "regime at entry" | "own volatility";
  groups: [regime: string, results: number[]][];
}

/** A strategy's results, one for each period, oldest first. Plain data. */
export interface ReturnSeries {
  name: string;
  format: "returns" | "quantconnect" | "trades";
  /** Fractions of equity compound. Amounts of money add. */
  unit: "fraction" | "money";
  returns: number[];
  /** Null if the source has no dates. */
  timesMs: number[] | null;
  periodsPerYear: number;
  /** Other strategies that were tried, over the same periods. */
  rivals?: number[][];
  regimes?: RegimeGroups;
  /** How many periods a position stays open, where the source shows it. */
  holdPeriods?: number;
  /** What was assumed or left out in reading it. */
  notes: string[];
}

/** Measured, so that a series without weekends is not taken for one with them. */
export function periodsPerYearOf(timesMs: readonly number[]): number {
  const spanMs = (timesMs.at(-1) ?? 0) - (timesMs[0] ?? 0);
  return spanMs > 0 ? ((timesMs.length - 1) * YEAR_MS) / spanMs : 1;
}

export const changesOf = (levels: readonly number[]): number[] => levels.slice(1).map((level, i) => level / (levels[i] ?? 0) - 1);

export function checkLength(observations: number, name: string): void {
  if (observations > MAX_OBSERVATIONS) throw refusal("too_large", `${name}: more than the limit of ${MAX_OBSERVATIONS} periods.`);
}

export function groupedBy(labels: readonly (string | null)[], results: readonly number[]): RegimeGroups["groups"] {
  const groups = new Map<string, number[]>();
  labels.forEach((label, i) => {
    if (!label) return;
    if (!groups.has(label)) groups.set(label, []);
    groups.get(label)?.push(results[i] ?? 0);
  });
  return [...groups].sort(([a], [b]) => a.localeCompare(b, "en"));
}
