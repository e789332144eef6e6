import { and, desc, eq, getTableColumns, lt, ne, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { ifGiven, indexedBy, withinReach } from "@/db/filters";
import { findEvents } from "@/db/log";
import { accounts, breaks } from "@/db/schema";
import { openOrdersOf } from "@/lib/core/account/orders";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import type { Order } from "@/lib/core/order";
import type { IsoTime } from "@/lib/core/time";
import { findAccountStates } from "./account-state";

const PAGE_SIZE = 50;
const MAX_LOOKUPS = 5;
/** States are canonical JSON, so a search of the text finds the few worth parsing. */
const IN_DOUBT = sql`${ne(accounts.evidence, "replay")}
  AND (instr(${accounts.state}, '"status":"unknown"') OR instr(${accounts.state}, '"status":"mismatch"'))`;

export const reconciliationFilterSchema = z.strictObject({
  account: accountIdSchema.optional(),
  /** Acknowledged breaks too. */
  all: z.boolean().optional(),
  before: z.int().positive().optional(),
});
type ReconciliationFilter = z.output<typeof reconciliationFilterSchema>;

export type BreakRow = typeof breaks.$inferSelect & { readOnly: number };

export interface UnknownOrder {
  account: string;
  order: Order;
  /** Each change in the venue's answer, newest first. */
  lookups: { seq: number; at: IsoTime; result: NonNullable<Order["lookup"]> }[];
}

function breaksIn(db: Database, actor: Actor, { account, all, before }: ReconciliationFilter): Promise<BreakRow[]> {
  return db.orm
    .select({ ...getTableColumns(breaks), readOnly: sql<number>`${eq(accounts.evidence, "replay")}` })
    .from(all ? breaks : indexedBy(breaks, "breaks_open"))
    .leftJoin(accounts, eq(accounts.id, breaks.account))
    .where(
      and(
        all ? undefined : sql`${breaks.status} = 'open'`,
        withinReach(actor, breaks.account, account),
        ifGiven(lt, breaks.seq, before),
      ),
    )
    .orderBy(desc(breaks.seq))
    .limit(PAGE_SIZE + 1);
}

async function withLookups(db: Database, account: string, order: Order): Promise<UnknownOrder> {
  const lookups = await findEvents(db, {
    decisionIds: [order.decisionId],
    types: ["order.looked_up"],
    newestFirst: true,
    limit: MAX_LOOKUPS,
  });
  return { account, order, lookups: lookups.map(({ seq, body }) => ({ seq, at: body.time, result: body.result })) };
}

export async function readReconciliation(db: Database, actor: Actor, filter: ReconciliationFilter) {
  authorize(actor, "read");
  const found = await breaksIn(db, actor, filter);
  const inDoubt = await findAccountStates(db, and(withinReach(actor, accounts.id, filter.account), IN_DOUBT), PAGE_SIZE + 1);
  const states = inDoubt.slice(0, PAGE_SIZE);
  const unknown = states.flatMap((state) =>
    openOrdersOf(state)
      .filter(({ status }) => status === "unknown")
      .map((order) => withLookups(db, state.config.id, order)),
  );
  return {
    breaks: found.slice(0, PAGE_SIZE),
    next: found.length > PAGE_SIZE ? (found[PAGE_SIZE - 1]?.seq ?? null) : null,
    unknownOrders: await Promise.all(unknown),
    mismatches: states.flatMap(({ config, agreement }) =>
      agreement.status === "mismatch"
        ? [{ account: config.id, since: agreement.since, symbols: Object.keys(agreement.excess) }]
        : [],
    ),
    /** More accounts are in doubt than are listed. */
    truncated: inDoubt.length > PAGE_SIZE,
  };
}

export type Reconciliation = Awaited<ReturnType<typeof readReconciliation>>;
