import { z } from "zod";
import { labelSchema } from "@/lib/core/names";
import { candidateSchema, type StrategyCandidate } from "@/lib/features/research/backtest/candidate";
import { timeframeSchema } from "@/lib/features/research/bars/timeframe";

/** They call Binance, may spend the server's model key, and add to the trials that everyone's results are deflated by. */
export const WORKS = {
  permission: "propose",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
} as const;

export const MARKET_FIELDS = {
  symbol: labelSchema.describe("A Binance spot pair, such as BTCUSDT."),
  timeframe: timeframeSchema.default("1h"),
  days: z.number().int().min(1).default(90),
};

export const seed = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1)
  .default(1)
  .describe("Of the seeded search: another seed gives other candidates.");

const bound = z.number().nullish();
const withBounds = candidateSchema.extend({
  validity_conditions: candidateSchema.shape.validity_conditions
    .unwrap()
    .unwrap()
    .extend({ min_atr_d1: bound, max_atr_d1: bound, min_trend_12h_pct: bound, max_trend_12h_pct: bound })
    .nullish(),
});

/** TradeMemory's patterns have four bounds among their validity conditions. Each is one more condition of entry. */
export const patternSchema = withBounds.transform(({ validity_conditions, entry_condition, ...rest }): StrategyCandidate => {
  const { min_atr_d1, max_atr_d1, min_trend_12h_pct, max_trend_12h_pct, ...labels } = validity_conditions ?? {};
  const bounds = (
    [
      ["atr_d1", "gte", min_atr_d1],
      ["atr_d1", "lte", max_atr_d1],
      ["trend_12h_pct", "gte", min_trend_12h_pct],
      ["trend_12h_pct", "lte", max_trend_12h_pct],
    ] as const
  ).flatMap(([field, op, value]) => (typeof value === "number" ? [{ field, op, value }] : []));
  const conditions = [...entry_condition.conditions, ...bounds];
  return { ...rest, entry_condition: { ...entry_condition, conditions }, validity_conditions: labels };
});
