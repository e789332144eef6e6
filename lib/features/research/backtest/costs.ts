import { z } from "zod";

/** Charged on entry and again on exit, in hundredths of a percent of the price. */
export const costsSchema = z.strictObject({
  feeBps: z.number().min(0).max(1_000).default(5),
  slippageBps: z.number().min(0).max(1_000).default(2),
});
export type Costs = z.output<typeof costsSchema>;

export const DEFAULT_COSTS: Costs = costsSchema.parse({});
