import { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import type { ReadOptions } from "./question";
import { zoneNamed } from "./times";

const optionsSchema = z.object({
  timezone: z.string().trim().max(64).optional(),
  dateOrder: z.enum(["dmy", "mdy"], { error: "expected dmy or mdy" }).optional(),
  decimalMark: z.enum([".", ","], { error: 'expected "." or ","' }).optional(),
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z0-9]{2,12}$/, "expected a currency such as USD")
    .optional(),
  columns: z.record(z.string().max(40), z.string().max(200)).optional(),
});

/** A mistyped option is refused even when the file turns out not to need it. */
export function checkedOptions(input: unknown): ReadOptions {
  const { columns, ...options } = parseInput(optionsSchema, input);
  if (options.timezone !== undefined) zoneNamed(options.timezone);
  return columns && Object.keys(columns).length > 0 ? { ...options, columns } : options;
}
