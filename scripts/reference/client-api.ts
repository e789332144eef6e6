import { z } from "zod";
import { actionSchema } from "@/lib/core/action";
import { EXCLUSION_CODES } from "@/lib/core/memory/item";
import * as decisions from "@/lib/core/messages/decisions";
import * as memory from "@/lib/core/messages/memory";
import * as outcomes from "@/lib/core/messages/outcomes";
import { REASON_CODES } from "@/lib/core/rules";
import type { JsonSchema } from "@/lib/doors/common/json-schema";
import { pathFieldsOf } from "@/lib/doors/http/route";
import { API_OPERATIONS } from "@/lib/doors/operations";
import { auditReceiptSchema } from "@/lib/features/audit/signing/receipt";

export const CLIENT_API_FILE = new URL("../../clients/typescript/api.generated.ts", import.meta.url);

type Side = "input" | "output";

/** The schemas that the client exports by name. Any other is spelt out where it is used. */
const NAMED: Record<Side, Record<string, z.ZodType>> = {
  input: {
    SnapshotRequest: decisions.snapshotRequestSchema,
    ActionFields: actionSchema,
    Proposal: decisions.proposalSchema,
    MemoryItem: memory.rememberSchema,
    RecallRequest: memory.recallSchema,
    Claim: memory.claimSchema,
    ClaimsRequest: memory.claimsSchema,
    OutcomeRequest: outcomes.outcomeRecallSchema,
  },
  output: {
    Receipt: auditReceiptSchema,
    Snapshot: decisions.snapshotSchema,
    Decision: decisions.decisionSchema,
    StoredItem: memory.shownItemSchema,
    Remembered: memory.rememberedSchema,
    RecallResult: memory.recallResultSchema,
    ClaimsResult: memory.claimsResultSchema,
    RecalledTrade: outcomes.recalledTradeSchema,
    Outcomes: outcomes.outcomesSchema,
  },
};
/** Fields that several schemas share. The client spells each set out once, and exports only those that `NAMED` has. */
const BASES: Record<string, { io: Side; fields: z.ZodRawShape }> = {
  ItemFields: { io: "input", fields: memory.itemFields },
  ScoreFields: { io: "output", fields: outcomes.scoreFields },
  StoredItem: { io: "output", fields: memory.shownItemSchema.shape },
  RecallResult: { io: "output", fields: memory.recallResultSchema.shape },
};
const NAME_OF = new Map<unknown, string>([
  ...Object.entries({ ...NAMED.input, ...NAMED.output }).map(([name, schema]) => [schema, name] as const),
  // JSON Schema cannot say all about these two, so types.ts narrows them from `ActionFields`.
  [actionSchema, "Action"],
  [decisions.decisionSchema.shape.action, "RecordedAction"],
]);

/** A newer server has more of these, so a program must expect any text. */
const GROWING_LISTS = [REASON_CODES, EXCLUSION_CODES].map(String);
const ALIASES = new Map<unknown, string>([
  ["An exact decimal.", "Decimal"],
  ["UTC, ISO 8601.", "Time"],
]);
/** The client fills these in when a request leaves them out. */
const FILLED_IN = ["account", "requestId"];

const OFFERED = API_OPERATIONS.flatMap(({ http, ...operation }) => (http?.client ? { ...operation, ...http } : []));

/** The base that an object has all the fields of, and more. */
function baseOf(shape: z.ZodRawShape): string | undefined {
  return Object.entries(BASES).find(([, { fields }]) => {
    const shared = Object.entries(fields);
    return shared.length < Object.keys(shape).length && shared.every(([key, field]) => shape[key] === field);
  })?.[0];
}

function described(schema: z.ZodType, io: Side): JsonSchema {
  const json = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (NAME_OF.has(zodSchema)) jsonSchema.title = NAME_OF.get(zodSchema);
      if (zodSchema instanceof z.ZodObject) jsonSchema.base = baseOf(zodSchema.shape);
    },
  });
  const isRequest = OFFERED.some(({ input }) => input === schema);
  return isRequest ? { ...json, required: json.required?.filter((key) => !FILLED_IN.includes(key)) } : json;
}

function fieldsOf({ properties = {}, required = [], base }: JsonSchema): string {
  const own = Object.entries(properties).filter(([key]) => !BASES[String(base)]?.fields[key]);
  const lines = own.flatMap(([key, field]) => [
    ...(typeof field === "object" && field.description && !ALIASES.has(field.description) ? [`/** ${field.description} */`] : []),
    `${key}${required.includes(key) ? "" : "?"}: ${typeOf(field)};`,
  ]);
  const oneLine = `{ ${lines.join(" ")} }`;
  return oneLine.length < 120 && !oneLine.includes("/**") ? oneLine : `{\n${lines.join("\n").replace(/^/gm, "  ")}\n}`;
}

function typeOf(schema: JsonSchema | boolean | unknown[] = true): string {
  if (typeof schema === "boolean" || Array.isArray(schema)) return "unknown";
  const { title, type, anyOf, oneOf = anyOf, items, properties, additionalProperties, enum: choices } = schema;
  const name = title ?? (type === "string" ? ALIASES.get(schema.description) : undefined);
  if (name) return name;
  if (oneOf) return oneOf.map((each) => typeOf(each)).join(" | ");
  if (Array.isArray(type)) return type.map((each) => typeOf({ ...schema, type: each })).join(" | ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (choices && !GROWING_LISTS.includes(String(choices))) return choices.map((each) => JSON.stringify(each)).join(" | ");
  if (type === "array") return /^\w+$/.test(typeOf(items)) ? `${typeOf(items)}[]` : `Array<${typeOf(items)}>`;
  if (schema.base) return `${schema.base} & ${fieldsOf(schema)}`;
  if (type === "object") return properties ? fieldsOf(schema) : `Record<string, ${typeOf(additionalProperties)}>`;
  return type === "integer" ? "number" : (type ?? "unknown");
}

function declare(name: string, schema: z.ZodType, io: Side): string {
  const json: JsonSchema = { ...described(schema, io), title: undefined };
  if (!json.properties) return `export type ${name} = ${typeOf(json)};`;
  return `export interface ${name}${json.base ? ` extends ${json.base}` : ""} ${fieldsOf(json)}`;
}

function methodOf({ client, summary, path, input, output }: (typeof OFFERED)[number]): string {
  const request = described(input, "input");
  const fields = Object.keys(request.properties ?? {});
  const isOnlyAnId = fields.length === 1 && pathFieldsOf(path).length === 1;
  const parameter = isOnlyAnId ? `${fields[0]}: string` : `request${request.required?.length ? "" : "?"}: ${typeOf(request)}`;
  return `/** ${summary} */\n${client}(${parameter}, options?: CallOptions): Promise<Receipted<${typeOf(described(output, "output"))}>>;`;
}

function routeOf({ client, method, path, input }: (typeof OFFERED)[number]): string {
  const { properties = {} } = described(input, "input");
  return `  ${client}: { method: "${method}", path: "${path}", fills: ${JSON.stringify(FILLED_IN.filter((key) => key in properties))} },`;
}

/** The client's types and routes, spelt out so that the published package needs no other. */
export const clientApi = (): string =>
  [
    '// Written by `npm run docs` from lib/doors/operations. Do not edit it.\nimport type { Action, CallOptions, Decimal, Receipted, RecordedAction, Time } from "./types.js";',
    ...Object.entries(BASES)
      .filter(([name, { io }]) => !NAMED[io][name])
      .map(([name, { io, fields }]) => `type ${name} = ${fieldsOf(described(z.object(fields), io))};`),
    ...(["input", "output"] as const).flatMap((io) =>
      Object.entries(NAMED[io]).map(([name, schema]) => declare(name, schema, io)),
    ),
    `export interface Operations {\n${OFFERED.map(methodOf).join("\n").replace(/^/gm, "  ")}\n}`,
    `export const ROUTES = {\n${OFFERED.map(routeOf).join("\n")}\n};\n`,
  ].join("\n\n");
