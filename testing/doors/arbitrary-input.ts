import fc from "fast-check";
import { z } from "zod";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Telling values to try, by the name of the field that takes them. */
type KnownValues = Record<string, readonly unknown[]>;

const MAX_ELEMENTS = 3;
const asSchema = (part: unknown): JsonSchema => (typeof part === "object" && part !== null ? (part as JsonSchema) : {});

function objectOf({ properties = {}, required = [] }: JsonSchema, known: KnownValues): fc.Arbitrary<unknown> {
  const fields = Object.entries(properties).map(([name, property]) => {
    const value = arbitraryOf(asSchema(property), name, known);
    if (required.includes(name)) return [name, value];
    // A field with no telling value mostly spoils the request, which then never gets past the parser.
    return [
      name,
      fc.oneof({ arbitrary: fc.constant(undefined), weight: name in known ? 2 : 20 }, { arbitrary: value, weight: 1 }),
    ];
  });
  return fc.record(Object.fromEntries(fields));
}

function arbitraryOf(schema: JsonSchema, name: string, known: KnownValues): fc.Arbitrary<unknown> {
  if (schema.type === "array") {
    return fc.array(arbitraryOf(asSchema(schema.items), name, known), { minLength: 1, maxLength: MAX_ELEMENTS });
  }
  const telling = known[name];
  if (telling) return fc.constantFrom(...telling);
  if (schema.const !== undefined) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => arbitraryOf(choice, name, known)));
  if (schema.type === "object") return objectOf(schema, known);
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "integer" || schema.type === "number") return fc.integer({ min: 1, max: 5 });
  return fc.integer({ min: 1, max: 999 }).map((n) => `word${n}`);
}

/** Inputs in the shape of any route's schema. Most are valid, and some are not. */
export const arbitraryInput = (schema: z.ZodType, known: KnownValues): fc.Arbitrary<unknown> =>
  arbitraryOf(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), "", known);
