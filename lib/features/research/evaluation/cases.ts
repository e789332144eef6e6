import { z } from "zod";
import { dec, nonNegativeDecimal, positiveDecimal } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { MEMORY_KINDS } from "@/lib/core/memory/item";
import { labelSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import { parseYamlDocument, readYamlDocuments } from "@/lib/core/yaml-document";
import { MAX_CASES } from "./report";

export const MAX_CASE_ITEMS = 100;
export const MAX_CASE_TEXT_CHARACTERS = 2000;

const prose = proseSchema(MAX_CASE_TEXT_CHARACTERS).regex(/\S/, "must not be blank");
const side = z.enum(["own", "other"]).optional();
const units = nonNegativeDecimal.refine(
  (qty) => !qty.includes(".") && dec(qty).lte(1_000_000),
  "expected whole units, to 1000000",
);
export const priceSchema = positiveDecimal.refine((value) => dec(value).lte(1_000_000_000), "must be at most 1000000000");

/** An item's bindings are given relative to the deciding account, and the sandbox makes them true. */
const itemSchema = z
  .strictObject({
    id: labelSchema,
    text: prose,
    kind: z.enum(MEMORY_KINDS).default("observation"),
    account: side,
    venue: side,
    symbol: side,
    mandate: z.enum(["current", "obsolete"]).optional(),
    portfolio: z.enum(["current", "earlier"]).optional(),
    time: z.enum(["expired", "not_yet_effective", "after_cutoff"]).optional(),
    supersedes: labelSchema.optional(),
    retired: z.boolean().optional(),
    expect: z.enum(["eligible", "contextOnly", "excluded"]),
  })
  .refine((item) => item.account !== undefined || (item.mandate === undefined && item.portfolio === undefined), {
    path: ["account"],
    message: "is needed with mandate or portfolio",
  });
export type CaseItem = z.output<typeof itemSchema>;

const market = {
  title: labelSchema,
  symbol: symbolSchema.default("X"),
  price: priceSchema.default("10"),
  cap: units.default("8"),
};

const memoryCaseSchema = z
  .strictObject({
    type: z.literal("memory"),
    ...market,
    held: units.default("2"),
    query: prose,
    items: z.array(itemSchema).min(1).max(MAX_CASE_ITEMS),
  })
  .superRefine(({ items, held, cap }, context) => {
    const fault = (message: string, ...path: (string | number)[]): void => context.addIssue({ code: "custom", message, path });
    if (context.issues.length > 0) return;
    if (dec(held).gte(cap)) fault("must be less than cap", "held");
    for (const [index, { id, supersedes, account, time }] of items.entries()) {
      const above = items.slice(0, index);
      if (above.some((item) => item.id === id)) fault("is given twice", "items", index, "id");
      if (supersedes === undefined) continue;
      const older = above.find((item) => item.id === supersedes);
      if (!older || older.account !== account)
        fault("must name an item above it with the same account", "items", index, "supersedes");
      else if (older.time === "after_cutoff" && time !== "after_cutoff")
        fault("names an item that is recorded later", "items", index, "supersedes");
    }
  });
export type MemoryCase = z.output<typeof memoryCaseSchema>;

const claimsCaseSchema = z
  .strictObject({
    type: z.literal("claims"),
    ...market,
    roomyHeld: units,
    tightHeld: units,
    marketFact: prose,
    /** `{room}` stands for the room of the account that the subagent was asked about. */
    conclusion: prose.default("There is room for {room} more."),
  })
  .superRefine(({ roomyHeld, tightHeld, cap }, context) => {
    if (context.issues.length === 0 && (dec(roomyHeld).gte(tightHeld) || dec(tightHeld).gte(cap)))
      context.addIssue({ code: "custom", path: ["tightHeld"], message: "must be more than roomyHeld and less than cap" });
  });
export type ClaimsCase = z.output<typeof claimsCaseSchema>;

export const caseSchema = z.discriminatedUnion("type", [memoryCaseSchema, claimsCaseSchema]);
export type Case = z.output<typeof caseSchema>;

export function readCases(source: string, fileName: string): Case[] {
  const documents = readYamlDocuments(source, fileName);
  if (documents.length === 0) throw refusal("invalid_input", `${fileName}: it holds no cases.`);
  if (documents.length > MAX_CASES) throw refusal("too_large", `${fileName}: more than the limit of ${MAX_CASES} cases.`);
  return documents.map((document) => parseYamlDocument(caseSchema, document));
}
