import { z } from "zod";
import { accountIdSchema, labelSchema, symbolSchema } from "@/lib/core/names";
import { fileOptionsSchema, MAX_VALIDATION_BYTES, validateOptionsSchema } from "./options";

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
