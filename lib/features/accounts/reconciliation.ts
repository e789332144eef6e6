import { z } from "zod";
import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import type { breaks } from "@/db/schema/views";
import { openOrdersOf } from "@/lib/core/account/orders";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import type { Order } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import { withinReach } from "./account-state";

const PAGE_SIZE = 50;
const MAX_LOOKUPS = 5;

export const reconciliationFilterSchema = z.strictObject({
  account: accountIdSchema.optional(),
  /** Acknowledged breaks too. */
  all: z.boolean().optional(),
  before: z.int().positive().optional(),
});
export type ReconciliationFilter = z.output<typeof reconciliationFilterSchema>;

export type BreakRow = typeof breaks.$inferSelect & { readOnly: number };

export interface UnknownOrder {
  account: string;
  order: Order;
  /** Each change in the venue's answer, newest first. */
  lookups: { seq: number; at: IsoTime; result: NonNullable<Order["lookup"]> }[];
}

export interface Reconciliation {
  breaks: BreakRow[];
  next: number | null;
  unknownOrders: UnknownOrder[];
  mismatches: { account: string; since: IsoTime; symbols: string[] }[];
  /** More accounts are in doubt than are listed. */
  truncated: boolean;
}

function breaksIn(
  db: Database,
  actor: Actor,
  { account, all, before = Number.MAX_SAFE_INTEGER }: ReconciliationFilter,
): Promise<BreakRow[]> {
  const reach = withinReach(actor, "account", account);
  return db.all<BreakRow>(
    `SELECT seq, account, at, kind, symbol, decision_id AS decisionId, ours, theirs, status, note,
            acknowledged_by AS acknowledgedBy, acknowledged_at AS acknowledgedAt,
            (SELECT evidence = 'replay' FROM accounts WHERE id = account) AS readOnly
     FROM breaks ${all ? "WHERE" : "INDEXED BY breaks_open WHERE status = 'open' AND"} ${reach.sql} AND seq < ? ORDER BY seq DESC LIMIT ?`,
    [...reach.args, before, PAGE_SIZE + 1],
  );
}

/** States are canonical JSON, so a search of the text finds the few worth parsing. */
async function statesInDoubt(db: Database, actor: Actor, account: string | undefined): Promise<AccountState[]> {
  const reach = withinReach(actor, "id", account);
  const rows = await db.all<{ state: string }>(
    `SELECT state FROM accounts WHERE ${reach.sql} AND evidence != 'replay'
     AND (instr(state, '"status":"unknown"') OR instr(state, '"status":"mismatch"')) ORDER BY id LIMIT ?`,
    [...reach.args, PAGE_SIZE + 1],
  );
  return rows.map(({ state }) => JSON.parse(state));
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

export async function readReconciliation(db: Database, actor: Actor, filter: ReconciliationFilter): Promise<Reconciliation> {
  authorize(actor, "read");
  const found = await breaksIn(db, actor, filter);
  const inDoubt = await statesInDoubt(db, actor, filter.account);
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
    truncated: inDoubt.length > PAGE_SIZE,
  };
}
