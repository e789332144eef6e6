import { z } from "zod";
import { CLAIM_BASES, EXCLUSION_CODES, MEMORY_KINDS } from "../memory/item";
import { accountIdSchema, labelSchema, proseSchema, symbolSchema } from "../names";
import { iso, msOf } from "../time";

const MAX_MEMORY_CHARACTERS = 8000;
export const MAX_CLAIMS = 100;
export const DEFAULT_RECALL_LIMIT = 10;
export const MAX_RECALL_LIMIT = 100;

/** Times are compared as text, so each is respelled in UTC. */
const timeSchema = z.iso
  .datetime({ offset: true, abort: true, error: "expected a time such as 2026-03-02T15:00:00Z" })
  .overwrite((time) => iso(msOf(time)))
  .refine((time) => /^\d{4}-/.test(time), "is out of range");

/** SQLite ends a text at a NUL. */
const textSchema = (maxCharacters: number): z.ZodString =>
  proseSchema(maxCharacters).overwrite((text) => text.replaceAll("\0", "\uFFFD"));

export const itemFields = {
  id: labelSchema.refine((id) => id !== "__proto__", "is not a usable id"),
  text: textSchema(MAX_MEMORY_CHARACTERS).refine((text) => text.trim() !== "", "it is empty"),
  source: labelSchema.describe("Where it came from: a feed, a review, a subagent."),
  observedAt: timeSchema.optional().describe("Defaults to now."),
  effectiveFrom: timeSchema.optional(),
  effectiveUntil: timeSchema.optional(),
  symbol: symbolSchema.optional(),
  venue: labelSchema.optional(),
  account: accountIdSchema.optional(),
  mandateVersion: z.int().min(1).optional(),
  snapshotId: labelSchema.optional().describe("It holds only while cash and positions are as in this snapshot."),
};

const endsAfterStart = ({ effectiveFrom, effectiveUntil }: { effectiveFrom?: string; effectiveUntil?: string }): boolean =>
  !effectiveFrom || !effectiveUntil || effectiveFrom < effectiveUntil;
const ENDS_TOO_SOON = { path: ["effectiveUntil"], error: "must be later than effectiveFrom" };

export const rememberSchema = z
  .strictObject({
    ...itemFields,
    kind: z.enum(MEMORY_KINDS),
    supersedes: labelSchema.optional().describe("The id of an item with the same account binding."),
  })
  .refine(endsAfterStart, ENDS_TOO_SOON);
export type Remember = z.output<typeof rememberSchema>;

export const recallSchema = z.strictObject({
  account: accountIdSchema,
  snapshotId: labelSchema.optional().describe("Items are judged as of its cutoff. Without it: as of now, and not recorded."),
  query: proseSchema(2000),
  symbol: symbolSchema.optional().describe("Defaults to every symbol of the snapshot."),
  limit: z.int().min(1).max(MAX_RECALL_LIMIT).optional().describe(`Defaults to ${DEFAULT_RECALL_LIMIT}.`),
});
export type Recall = z.output<typeof recallSchema>;

export const claimSchema = z
  .strictObject({ ...itemFields, basis: z.enum(CLAIM_BASES), parentRequest: labelSchema.optional() })
  .refine(endsAfterStart, ENDS_TOO_SOON);
export type Claim = z.output<typeof claimSchema>;

export const claimsSchema = z.strictObject({
  account: accountIdSchema.describe("The account that receives the claims."),
  snapshotId: labelSchema,
  parentRequest: labelSchema.describe("The request id of the proposal that the claims are for."),
  items: z
    .array(claimSchema)
    .max(MAX_CLAIMS)
    .refine((items) => new Set(items.map(({ id }) => id)).size === items.length, "two claims have the same id"),
});
export type Claims = z.output<typeof claimsSchema>;

export const retireSchema = z.strictObject({ seq: z.int().min(1), note: textSchema(2000).optional() });
export type Retire = z.output<typeof retireSchema>;

const time = z.string().describe("UTC, ISO 8601.");

export const shownItemSchema = z.object({
  id: z.string(),
  kind: z.enum(MEMORY_KINDS).optional(),
  basis: z.enum(CLAIM_BASES).optional(),
  parentRequest: z.string().optional(),
  text: z.string(),
  source: z.string(),
  observedAt: time,
  effectiveFrom: time.optional(),
  effectiveUntil: time.optional(),
  supersedes: z.string().optional(),
  symbol: z.string().optional(),
  venue: z.string().optional(),
  account: z.string().optional(),
  mandateVersion: z.number().optional(),
  snapshotId: z.string().optional(),
});
export type ShownItem = z.output<typeof shownItemSchema>;

export const rememberedSchema = shownItemSchema.extend({
  seq: z.number().describe("Its place in the log, and its address in the console."),
  recordedAt: time,
  replayed: z.boolean(),
});
export type Remembered = z.output<typeof rememberedSchema>;

export const recallResultSchema = z.object({
  status: z.enum(["ok", "no_eligible_memory"]),
  eligible: z.array(z.string()),
  contextOnly: z.array(z.string()),
  excluded: z.record(z.string(), z.array(z.enum(EXCLUSION_CODES))),
  items: z.array(shownItemSchema).describe("The eligible and context-only items. An excluded item's text is never returned."),
});
export type RecallResult = z.output<typeof recallResultSchema>;

export const claimsResultSchema = recallResultSchema.extend({
  capacity: z
    .record(z.string(), z.object({ buy: z.string(), sell: z.string() }))
    .describe("The receiving account's own, in the snapshot named."),
});
export type ClaimsResult = z.output<typeof claimsResultSchema>;
