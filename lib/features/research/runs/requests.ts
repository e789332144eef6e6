import { z } from "zod";
import { labelSchema } from "@/lib/core/names";
import { candidateSchema } from "../backtest/candidate";
import { costsSchema } from "../backtest/costs";
import { TIMEFRAME_MS, type Timeframe } from "../bars/bar";
import { evolutionSettingsSchema } from "../evolution/settings";
import { modelChoiceSchema } from "../models/choice";

export const MAX_BARS_FILE_CHARACTERS = 32 * 1024 * 1024;

const timeframeSchema = z.enum(Object.keys(TIMEFRAME_MS) as [Timeframe, ...Timeframe[]]);

/** Bars from Binance, or the text of a CSV file. It never names a path: a request must not read the server's files. */
export const barsSourceSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("binance"), symbol: labelSchema, timeframe: timeframeSchema, days: z.number().int().min(1) }),
  z.strictObject({
    kind: z.literal("file"),
    name: z.string().min(1).max(255),
    text: z.string().max(MAX_BARS_FILE_CHARACTERS),
    symbol: labelSchema.optional(),
    timeframe: timeframeSchema.optional(),
    timezone: z.string().max(80).optional(),
  }),
]);
export type BarsSource = z.output<typeof barsSourceSchema>;

export const evolutionRequestSchema = z.strictObject({
  bars: barsSourceSchema,
  settings: evolutionSettingsSchema.prefault({}),
  /** Without one, the seeded search generates the candidates. */
  model: modelChoiceSchema.optional(),
  temperature: z.number().min(0).max(2).optional(),
});
export type EvolutionRequest = z.input<typeof evolutionRequestSchema>;
export type EvolutionRunSettings = Omit<z.output<typeof evolutionRequestSchema>, "bars">;

export const backtestRequestSchema = z.strictObject({
  bars: barsSourceSchema,
  candidate: candidateSchema,
  costs: costsSchema.prefault({}),
  /** Tests on the holdout too, which spends it. */
  useHoldout: z.boolean().default(false),
});
export type BacktestRequest = z.input<typeof backtestRequestSchema>;
export type BacktestRunSettings = Omit<z.output<typeof backtestRequestSchema>, "bars">;
