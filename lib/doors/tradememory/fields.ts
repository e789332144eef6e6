import { z } from "zod";
import { type DecimalLike, dec, MAX_DECIMAL_DIGITS, rounded } from "@/lib/core/decimal";
import { labelSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import { iso, msOf } from "@/lib/core/time";

/** TradeMemory's clients send null for an argument that they leave out. */
export const optional = <Output>(schema: z.ZodType<Output>): z.ZodType<Output | undefined> =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

export const prose = proseSchema(2000);
export const symbol = symbolSchema;
export const strategy = labelSchema;
export const regime = optional(labelSchema).describe("trending_up, trending_down, ranging or volatile.");
export const atr = optional(z.number().nonnegative()).describe("The daily average true range, in price.");
export const direction = z
  .string()
  .toLowerCase()
  .pipe(z.enum(["long", "short"]))
  .describe("long or short.");

/** A float that a client computed can carry noise far beyond the places that a decimal may have. */
export const amount = (schema: z.ZodType<string>): z.ZodType<string> =>
  z.preprocess(
    (given) => (typeof given === "number" && Math.abs(given) < 1 ? Number(given.toFixed(MAX_DECIMAL_DIGITS)) : given),
    schema,
  );

const HAS_ZONE = /(Z|[+-]\d\d:\d\d)$/;
export const time = z
  .string()
  .transform((given) => given.replace(" ", "T"))
  .transform((given) => (HAS_ZONE.test(given) ? given : `${given}Z`))
  .pipe(z.iso.datetime({ offset: true, error: "expected a time such as 2026-03-02T15:00:00Z" }))
  .transform((given) => iso(msOf(given)))
  .describe("ISO 8601. Without a zone it is UTC.");

/** These tools give amounts as JSON numbers, as TradeMemory does. The sums behind them are exact. */
export const figure = (value: DecimalLike, places = 8): number => Number(rounded(dec(value), places));
export const figureOrNull = (value: DecimalLike | null): number | null => (value === null ? null : figure(value));
export const nullableNumber = z.number().nullable();
export const nullableText = z.string().nullable();

/** What a trade that names no strategy is listed under. */
export const NO_STRATEGY = "unassigned";
