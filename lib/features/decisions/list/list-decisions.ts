import { z } from "zod";
import type { Database } from "@/db/database";
import { among } from "@/db/filters";
import { type DecisionRow, decisions } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { FLAGS } from "@/lib/core/memory/item";
import { accountIdSchema, EVIDENCE_LEVELS, labelSchema, momentSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import { REASON_CODES } from "@/lib/core/rules";
import { VERDICTS } from "@/lib/core/verdict";
import { findDecisions } from "./find-decisions";

const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 200;

export const decisionFilterSchema = z.strictObject({
  account: accountIdSchema.optional(),
  agent: labelSchema.optional().describe("The name of the key that proposed it."),
  model: labelSchema.optional().describe("The name of the model, as the proposal gave it."),
  mandateVersion: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe("The version it was judged under. Each account numbers its own."),
  strategy: labelSchema.optional(),
  symbol: symbolSchema.optional(),
  verdict: z.enum(VERDICTS).optional(),
  code: z.enum(REASON_CODES, { error: "expected a reason code such as quote_stale" }).optional(),
  flag: z.enum(FLAGS, { error: `expected one of ${FLAGS.join(", ")}` }).optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
  from: momentSchema.optional().describe("At or after this time. A date alone means its start in UTC."),
  to: momentSchema.optional().describe("Before this time."),
  q: proseSchema(200).optional().describe("Words that must all appear in the rationale, reason, request id, symbol or strategy."),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, "expected the nextCursor of an earlier page")
    .optional(),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).optional().describe(`${DEFAULT_PAGE_SIZE} by default.`),
});
export type DecisionFilter = z.output<typeof decisionFilterSchema>;

/** A filter without its paging. */
export const selectionSchema = decisionFilterSchema.omit({ cursor: true, limit: true });
export type DecisionSelection = z.output<typeof selectionSchema>;

export interface DecisionPage {
  items: DecisionRow[];
  nextCursor: string | null;
}

/** Newest first: by time within a period, unless words are sought; otherwise as recorded. A page stays put as more arrive. */
export async function listDecisions(db: Database, actor: Actor, filter: DecisionFilter): Promise<DecisionPage> {
  const limit = filter.limit ?? DEFAULT_PAGE_SIZE;
  const found = await findDecisions(db, actor, filter, limit + 1);
  const seqs = found.slice(0, limit);
  const rows = await db.orm.select().from(decisions).where(among(decisions.seq, seqs));
  const items = rows.sort((a, b) => seqs.indexOf(a.seq) - seqs.indexOf(b.seq));
  return { items, nextCursor: found.length > limit ? String(seqs.at(-1)) : null };
}
