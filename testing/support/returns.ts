import { createDice } from "@/lib/core/dice";
import { normalQuantile } from "@/lib/features/research/statistics/normal";

/** Seeded daily returns with a deviation of 1%. */
export function normalReturns(seed: number, length: number, mean = 0): number[] {
  const dice = createDice(seed);
  return Array.from({ length }, () => mean + 0.01 * normalQuantile(dice.between(1, 999_999) / 1e6));
}
