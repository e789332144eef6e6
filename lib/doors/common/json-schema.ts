import { z } from "zod";
import { auditReceiptSchema } from "@/lib/features/audit/signing/receipt";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ jsonSchema }) {
      // Replies may gain fields, and most languages' regular expressions lack \p{…}.
      if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.pattern?.includes("\\p{")) delete jsonSchema.pattern;
    },
  });
  return described;
}

/** The doors add the receipt to a reply, so they add it to the reply's schema too. */
export function withReceiptField(reply: JsonSchema): JsonSchema {
  return { ...reply, properties: { ...reply.properties, receipt: jsonSchemaOf(auditReceiptSchema, "output") } };
}
