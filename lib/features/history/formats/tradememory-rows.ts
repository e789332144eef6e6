import { DateTime } from "luxon";
import { z } from "zod";
import { decimalSchema } from "@/lib/core/decimal";
import { labelSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import { iso } from "@/lib/core/time";

const MAX_TEXT_CHARACTERS = 100_000;
const MAX_HOLD = 4e9;
const FLOAT_PLACES = 12;

const prose = proseSchema(MAX_TEXT_CHARACTERS);
const blankAsNull = (value: unknown): unknown => (value === "" ? null : value);
const optional = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null | undefined> =>
  z.preprocess(blankAsNull, schema.nullish()).optional();

/** TradeMemory keeps money as floats, whose last digits are noise. */
const amount = z.preprocess((value) => (typeof value === "number" ? Number(value.toFixed(FLOAT_PLACES)) : value), decimalSchema);
const symbol = z.string().trim().pipe(symbolSchema);
const hold = z.number().min(-MAX_HOLD).max(MAX_HOLD);

/** A time without a zone is UTC. */
const time = z.string().transform((spelling, context) => {
  const parsed = DateTime.fromISO(spelling.trim().replace(" ", "T"), { zone: "utc" });
  if (parsed.isValid && /^\s*[12]\d{3}-/.test(spelling)) return iso(parsed.toMillis());
  context.addIssue({ code: "custom", message: "expected a time such as 2026-03-02T15:04:05+00:00" });
  return z.NEVER;
});

const json = z.string().transform((source, context): unknown => {
  try {
    return JSON.parse(source);
  } catch {
    context.addIssue({ code: "custom", message: "expected JSON" });
    return z.NEVER;
  }
});

/** An agent wrote the context freely, so a note of the wrong type counts as unknown and is not an error. */
const note = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.optional().catch(undefined);

const context = json.pipe(
  z.object({
    symbol: optional(symbol),
    description: note(prose),
    price: note(amount),
    entry_price: note(amount),
    entry_time: note(time),
    notional: note(amount),
    regime: note(labelSchema),
    volatility_regime: note(labelSchema),
    session: note(labelSchema),
    atr: note(z.number()),
    atr_d1: note(z.number()),
    atr_h1: note(z.number()),
    spread_as_atr_pct: note(z.number()),
    drawdown_pct: note(z.number()),
  }),
);

const tradeColumns = {
  id: labelSchema,
  timestamp: time,
  direction: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["long", "short", "buy", "sell"], "expected long or short"))
    .transform((word) => (word === "long" || word === "buy" ? "long" : "short")),
  lot_size: optional(amount),
  strategy: optional(labelSchema),
  confidence: optional(z.number()),
  exit_price: optional(amount),
  pnl: optional(amount),
  pnl_r: optional(z.number()),
  tags: optional(json.pipe(z.array(prose))),
};

export const recordSchema = z.object({
  ...tradeColumns,
  symbol,
  reasoning: optional(prose),
  market_context: optional(context),
  exit_timestamp: optional(time),
  hold_duration: optional(hold),
  lessons: optional(prose),
});

export const episodeSchema = z.object({
  ...tradeColumns,
  context_json: optional(context),
  context_regime: optional(labelSchema),
  context_volatility_regime: optional(labelSchema),
  context_session: optional(labelSchema),
  context_atr_d1: optional(z.number()),
  context_atr_h1: optional(z.number()),
  entry_price: optional(amount),
  hold_duration_seconds: optional(hold),
  max_adverse_excursion: optional(z.number()),
  reflection: optional(prose),
});

export const beliefSchema = z.object({
  id: labelSchema,
  proposition: prose,
  alpha: z.number().nonnegative(),
  beta: z.number().nonnegative(),
  sample_size: z.int().nonnegative(),
  strategy: optional(labelSchema),
  symbol: optional(symbol),
  created_at: time,
  updated_at: optional(time),
});

const jsonText = prose.refine((source) => json.safeParse(source).success, "expected JSON");

export const planSchema = z.object({
  id: labelSchema,
  trigger_type: labelSchema,
  trigger_condition: jsonText,
  planned_action: jsonText,
  status: labelSchema,
  priority: optional(z.number()),
  expiry: optional(time),
  reasoning: optional(prose),
});

export type TradeRecord = z.output<typeof recordSchema>;
export type EpisodicRow = z.output<typeof episodeSchema>;
