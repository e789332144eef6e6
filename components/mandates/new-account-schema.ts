import { z } from "zod";
import { dec, nonNegativeDecimal } from "@/lib/core/decimal";
import { newAccountIdSchema } from "@/lib/core/names";

export const newAccountSchema = z.strictObject({
  id: newAccountIdSchema,
  currency: z.string().regex(/^[A-Z][A-Z0-9]{1,9}$/, "expected a code such as USD"),
  cash: nonNegativeDecimal,
  feeBps: nonNegativeDecimal.refine((fee) => dec(fee).lte(10_000), "must be at most 10000"),
});
