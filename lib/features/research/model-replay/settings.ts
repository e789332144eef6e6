import { z } from "zod";
import { nonNegativeDecimal, positiveDecimal } from "@/lib/core/decimal";
import { mandateSchema } from "@/lib/core/rules";
import { modelChoiceSchema } from "../models/choice";

const MAX_REPLAY_CALLS = 10_000;
const MEMORY_CHOICES = ["off", "on", "both"] as const;

export const replaySettingsSchema = z.strictObject({
  maxCalls: z.int().min(1).max(MAX_REPLAY_CALLS).default(100),
  maxTokens: z.int().min(1).max(1_000_000_000).default(1_000_000),
  model: modelChoiceSchema,
  /** Without one, the series' symbol may be bought, and only cash limits the size. */
  mandate: mandateSchema.optional(),
  cash: positiveDecimal.default("10000"),
  feeBps: nonNegativeDecimal.default("10"),
  /** Charged with the fee, so that the fill's price stays the bar's. */
  slippageBps: nonNegativeDecimal.default("0"),
  step: positiveDecimal.default("0.0001"),
  /** How many bars each prompt shows. */
  window: z.int().min(2).max(500).default(96),
  /** How many bars pass between questions. */
  every: z.int().min(1).max(10_000).default(4),
  /** `both` runs two matched arms. */
  memory: z.enum(MEMORY_CHOICES).default("off"),
  mask: z.boolean().default(false),
});
export type ReplaySettings = z.output<typeof replaySettingsSchema>;
export type ReplaySettingsInput = z.input<typeof replaySettingsSchema>;
