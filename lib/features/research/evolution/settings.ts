import { z } from "zod";
import { costsSchema } from "../backtest/costs";

export const evolutionSettingsSchema = z.strictObject({
  generations: z.number().int().min(1).max(50).default(30),
  populationSize: z.number().int().min(1).max(200).default(60),
  seed: z
    .number()
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(1),
  costs: costsSchema.prefault({}),
});
export type EvolutionSettings = z.output<typeof evolutionSettingsSchema>;
