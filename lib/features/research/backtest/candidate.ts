import { z } from "zod";
import { describeProblems, problemsOf } from "@/lib/core/errors";
import { LABEL_FIELDS, LABELS, NUMBER_FIELDS } from "../bars/features";

const MAX_CONDITIONS = 8;
const MAX_HOLDING_BARS = 10_000;
const MAX_LISTED = 32;

const numberField = z.enum(NUMBER_FIELDS);
const span = z.tuple([z.number(), z.number()]).refine(([low, high]) => low <= high, "expected [low, high], in that order");

const numberCondition = z.discriminatedUnion("op", [
  z.strictObject({ field: numberField, op: z.enum(["gt", "gte", "lt", "lte", "eq", "neq"]), value: z.number() }),
  z.strictObject({ field: numberField, op: z.literal("between"), value: span }),
  z.strictObject({ field: numberField, op: z.literal("in"), value: z.array(z.number()).min(1).max(MAX_LISTED) }),
]);

function labelCondition(field: (typeof LABEL_FIELDS)[number]) {
  const label = z.enum(LABELS[field]);
  return z.discriminatedUnion("op", [
    z.strictObject({ field: z.literal(field), op: z.enum(["eq", "neq"]), value: label }),
    z.strictObject({ field: z.literal(field), op: z.literal("in"), value: z.array(label).min(1).max(MAX_LISTED) }),
  ]);
}

const conditionSchema = z.discriminatedUnion("field", [numberCondition, ...LABEL_FIELDS.map(labelCondition)]);

const atrs = z.number().positive().max(1_000).nullish();

/** TradeMemory's format. Other keys at the top are its bookkeeping and are dropped; inside a rule they are refused. */
export const candidateSchema = z.object({
  name: z.string().max(120).default("Unnamed"),
  description: z.string().max(1_000).default(""),
  entry_condition: z.strictObject({
    direction: z.enum(["long", "short"]),
    conditions: z.array(conditionSchema).max(MAX_CONDITIONS),
    description: z.string().max(1_000).optional(),
  }),
  exit_condition: z
    .strictObject({
      stop_loss_atr: atrs,
      take_profit_atr: atrs,
      trailing_stop_atr: atrs,
      max_holding_bars: z.number().int().min(1).max(MAX_HOLDING_BARS).nullish(),
    })
    .refine((exit) => Object.values(exit).some(Boolean), "give at least one way to exit"),
  validity_conditions: z
    .strictObject({
      regime: z.enum(LABELS.regime).nullish(),
      volatility_regime: z.enum(LABELS.volatility_regime).nullish(),
      session: z.enum(LABELS.session).nullish(),
    })
    .nullish(),
});

export type StrategyCandidate = z.output<typeof candidateSchema>;
export type EntryCondition = z.output<typeof conditionSchema>;
export type BarField = EntryCondition["field"];

/** Keeps the well-formed candidates, and says what is wrong with each of the others. */
export function parseCandidates(offered: readonly unknown[]): { candidates: StrategyCandidate[]; problems: string[] } {
  const parsed = offered.map((input) => candidateSchema.safeParse(input));
  return {
    candidates: parsed.flatMap(({ data }) => data ?? []),
    problems: parsed.flatMap(({ error }, index) =>
      error ? `Candidate ${index + 1}: ${describeProblems(problemsOf(error))}` : [],
    ),
  };
}

/** Everything that must hold for an entry. */
export function conditionsOf({ entry_condition, validity_conditions }: StrategyCandidate): EntryCondition[] {
  const validity = LABEL_FIELDS.flatMap((field): EntryCondition[] => {
    const value = validity_conditions?.[field];
    return value ? [{ field, op: "eq", value }] : [];
  });
  return [...entry_condition.conditions, ...validity];
}
