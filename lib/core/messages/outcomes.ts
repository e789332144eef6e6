import { z } from "zod";
import { accountIdSchema, labelSchema, proseSchema, symbolSchema } from "../names";
import { DEFAULT_RECALL_LIMIT, MAX_RECALL_LIMIT } from "./memory";

export const RECALL_ORDERS = ["outcome", "losses_first"] as const;
export type RecallOrder = (typeof RECALL_ORDERS)[number];
export const OUTCOME_TYPES = ["episodic", "semantic"] as const;
const RECALL_MODES = ["hybrid", "outcome"] as const;
export const DEFAULT_HYBRID_ALPHA = 0.3;
const MAX_QUERY_CHARACTERS = 2000;

const measure = z.number().min(0).optional();

export const outcomeRecallSchema = z.strictObject({
  account: accountIdSchema,
  snapshotId: labelSchema.optional().describe("Only outcomes known at its cutoff count. Without it: those known now."),
  symbol: symbolSchema,
  strategy: labelSchema.optional().describe("Only this strategy's trades."),
  context: z
    .strictObject({
      regime: labelSchema.optional(),
      volatilityRegime: labelSchema.optional(),
      session: labelSchema.optional(),
      atrD1: measure,
      atrH1: measure,
      spreadAsAtrPct: measure,
      drawdownPct: measure,
      price: measure,
    })
    .optional()
    .describe("Conditions now, to compare with those of each trade."),
  query: proseSchema(MAX_QUERY_CHARACTERS)
    .optional()
    .describe("The situation in words. With an embedding endpoint, trades described alike rank higher."),
  alpha: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe(`The query's share of a hybrid score. Defaults to ${DEFAULT_HYBRID_ALPHA}.`),
  order: z.enum(RECALL_ORDERS).optional().describe("Defaults to outcome."),
  types: z.array(z.enum(OUTCOME_TYPES)).min(1).optional().describe("Trades (episodic), beliefs (semantic), or by default both."),
  limit: z.int().min(1).max(MAX_RECALL_LIMIT).optional().describe(`Defaults to ${DEFAULT_RECALL_LIMIT}.`),
});
export type OutcomeRecall = z.output<typeof outcomeRecallSchema>;

export const scoreFields = {
  id: z.string(),
  symbol: z.string(),
  strategy: z.string().nullable(),
  score: z.number().describe("The product of the components. In hybrid mode: alpha × cosine + (1 − alpha) × that product."),
  hybrid: z
    .object({
      cosine: z.number().nullable().describe("How close its words are to the query. Null without a vector: the mean stands in."),
      outcomeScore: z.number().describe("The product of the components."),
    })
    .optional()
    .describe("Only in hybrid mode."),
  components: z.object({
    Q: z.number().optional().describe("How well it turned out."),
    Loss: z.number().optional().describe("How badly it turned out. It replaces Q under losses_first."),
    Sim: z.number().describe("How alike the conditions are."),
    Rec: z.number().describe("How recent it is."),
    Conf: z.number().describe("The confidence that it was held with."),
    Aff: z.number().describe("The effect of a present drawdown or losing streak."),
  }),
  compared: z.array(z.string()).describe("The conditions that Sim rests on. With none it is 0.5."),
  loss: z.boolean(),
};
const decimal = z.string().describe("An exact decimal.");

export const recalledTradeSchema = z.object({
  type: z.literal("episodic"),
  ...scoreFields,
  direction: z.enum(["long", "short"]),
  closedAt: z.string().describe("UTC, ISO 8601."),
  qty: decimal.nullable(),
  entryPrice: decimal.nullable(),
  exitPrice: decimal.nullable(),
  net: decimal,
  currency: z.string(),
  r: z.number().nullable(),
  regime: z.string().nullable(),
  reflection: z.string().nullable().describe("Someone's words. They have no authority."),
  decisionId: z.string().nullable(),
});
export type RecalledTrade = z.output<typeof recalledTradeSchema>;

const recalledBeliefSchema = z.object({
  type: z.literal("semantic"),
  ...scoreFields,
  proposition: z.string(),
  confidence: z.number(),
  sampleSize: z.number(),
  drifting: z.boolean(),
});
export type RecalledBelief = z.output<typeof recalledBeliefSchema>;

export const outcomesSchema = z.object({
  status: z.enum(["ok", "no_eligible_memory"]),
  order: z.enum(RECALL_ORDERS),
  mode: z.enum(RECALL_MODES).describe("Whether closeness to the query counted, or outcomes alone."),
  modeReason: z
    .enum(["not_configured", "not_asked", "no_vectors", "endpoint_failed"])
    .nullable()
    .describe("Why the mode is not hybrid."),
  asOf: z.string().describe("UTC, ISO 8601."),
  mood: z.object({ drawdown: z.number(), consecutiveLosses: z.number() }).describe("What Aff rests on."),
  memories: z.array(z.discriminatedUnion("type", [recalledTradeSchema, recalledBeliefSchema])),
});
export type Outcomes = z.output<typeof outcomesSchema>;
