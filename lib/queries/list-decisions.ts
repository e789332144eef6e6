import { and, desc, eq, gte, inArray, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { decisions } from "@/db/schema/views";
import { matchExpression } from "@/db/views/search";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema, EVIDENCE_LEVELS, labelSchema, proseSchema, symbolSchema } from "@/lib/core/names";
import { REASON_CODES, VERDICTS } from "@/lib/core/reasons";

const DEFAULT_PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 200;

const moment = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], {
    error: "expected a date or a time with its zone, such as 2026-03-02 or 2026-03-02T15:00:00Z",
  })
  .transform((time) => new Date(time).toISOString());

export const decisionFilterSchema = z.strictObject({
  account: accountIdSchema.optional(),
  agent: labelSchema.optional().describe("The name of the key that proposed it."),
  strategy: labelSchema.optional(),
  symbol: symbolSchema.optional(),
  verdict: z.enum(VERDICTS).optional(),
  code: z.enum(REASON_CODES, { error: "expected a reason code such as quote_stale" }).optional(),
  evidence: z.enum(EVIDENCE_LEVELS).optional(),
  from: moment.optional().describe("At or after this time. A date alone means its start in UTC."),
  to: moment.optional().describe("Before this time."),
  q: proseSchema(200).optional().describe("Words that must all appear in the rationale, reason, request id, symbol or strategy."),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, "expected the nextCursor of an earlier page")
    .optional(),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).optional().describe(`${DEFAULT_PAGE_SIZE} by default.`),
});
export type DecisionFilter = z.output<typeof decisionFilterSchema>;

export type DecisionRow = typeof decisions.$inferSelect;

export interface DecisionPage {
  items: DecisionRow[];
  nextCursor: string | null;
}

const EXACT_FILTERS = ["account", "agent", "strategy", "symbol", "verdict", "evidence"] as const;

function conditionsOf(actor: Actor, filter: DecisionFilter): (SQL | undefined)[] {
  const { code, from, to } = filter;
  return [
    actor.accounts ? inArray(decisions.account, [...actor.accounts]) : undefined,
    ...EXACT_FILTERS.map((key) => (filter[key] === undefined ? undefined : eq(decisions[key], filter[key]))),
    code ? sql`instr(${decisions.codes}, ${JSON.stringify(code)}) > 0` : undefined,
    from ? gte(decisions.at, from) : undefined,
    to ? lt(decisions.at, to) : undefined,
  ];
}

/** The most recently recorded first. A page stays where it is while new decisions arrive. */
export async function listDecisions(db: Database, actor: Actor, filter: DecisionFilter): Promise<DecisionPage> {
  authorize(actor, "read", filter.account);
  const limit = filter.limit ?? DEFAULT_PAGE_SIZE;
  const match = matchExpression(filter.q ?? "");
  const rows = await db.orm
    .select()
    .from(decisions)
    .where(
      and(
        ...conditionsOf(actor, filter),
        filter.cursor ? lt(decisions.seq, Number(filter.cursor)) : undefined,
        match ? sql`${decisions.seq} IN (SELECT rowid FROM decision_search WHERE decision_search MATCH ${match})` : undefined,
      ),
    )
    .orderBy(desc(decisions.seq))
    .limit(limit + 1);
  const items = rows.slice(0, limit);
  return { items, nextCursor: rows.length > limit ? String(items.at(-1)?.seq) : null };
}
