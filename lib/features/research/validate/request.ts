import { z } from "zod";
import { accountIdSchema, labelSchema, symbolSchema } from "@/lib/core/names";

export const MAX_VALIDATION_BYTES = 32 * 1024 * 1024;

export const validateOptionsSchema = z.strictObject({
  /** How many strategies were tried before settling on this one, itself included. */
  trials: z.number().int().min(1).max(1e9).default(1),
  /** The standard deviation of those trials' annual Sharpe ratios. */
  trialSpread: z.number().positive().max(100).optional(),
  /** The annual Sharpe ratio to beat. */
  benchmarkSharpe: z.number().min(0).max(100).default(0),
  periodsPerYear: z.number().positive().max(32_000_000).optional(),
  /** Periods left out of training on each side of a test group. */
  purge: z.number().int().min(0).max(100_000).optional(),
});
export type ValidateOptions = z.input<typeof validateOptionsSchema>;

export const fileOptionsSchema = z.strictObject({
  /** The header of the column to judge. */
  column: z.string().min(1).max(200).optional(),
  /** Every column of numbers is a strategy that was tried. */
  variants: z.boolean().optional(),
  values: z.enum(["fraction", "percent", "equity", "money"], { error: "expected fraction, percent, equity or money" }).optional(),
  dateOrder: z.enum(["dmy", "mdy"], { error: "expected dmy or mdy" }).optional(),
  decimalMark: z.enum([".", ","], { error: 'expected "." or ","' }).optional(),
});
export type FileOptions = z.output<typeof fileOptionsSchema>;
export type ValueKind = NonNullable<FileOptions["values"]>;

/** It never names a path: a request must not read the server's files. */
const sourceSchema = z.discriminatedUnion("kind", [
  fileOptionsSchema.extend({
    kind: z.literal("file"),
    name: z.string().min(1).max(255),
    text: z.string().max(2 * MAX_VALIDATION_BYTES),
    /** For a workbook, or text in an encoding that is not yet known. */
    encoding: z.enum(["utf8", "base64"]).default("utf8"),
  }),
  z.strictObject({
    kind: z.literal("account"),
    account: accountIdSchema,
    strategy: labelSchema.optional(),
    symbol: symbolSchema.optional(),
    currency: z.string().toUpperCase().max(20).optional(),
  }),
]);

export const validationRequestSchema = validateOptionsSchema.extend({ source: sourceSchema });
export type ValidationRequest = z.input<typeof validationRequestSchema>;
