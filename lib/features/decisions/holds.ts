import { and, count, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database, Reader } from "@/db/database";
import { firstApprovalOf } from "@/db/decision-record";
import { among, columnsOf, indexedBy, withinReach } from "@/db/filters";
import { findEvents } from "@/db/log";
import { accounts, type DecisionRow, decisions } from "@/db/schema";
import { type Actor, authorize, nameApprover, reaches } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
import type { Hold } from "@/lib/core/messages/decisions";
import { accountIdSchema } from "@/lib/core/names";
import { findReadableDecision } from "./trace/readable-decision";

const PAGE_SIZE = 25;
const idSchema = z.string().max(100);
export const holdQueueSchema = z.strictObject({
  account: accountIdSchema.optional(),
  page: z.int("expected a page number").min(1, "expected a page number").default(1),
  /** Holds that the reader has in view. */
  keep: z
    .array(idSchema)
    .max(2 * PAGE_SIZE)
    .default([]),
});
export const holdIdSchema = z.strictObject({ id: idSchema });

const QUEUE_COLUMNS = columnsOf(decisions, "id", "seq", "account", "evidence", "side", "symbol");
export type QueuedHold = Pick<DecisionRow, keyof typeof QUEUE_COLUMNS> &
  Pick<Hold, "qty" | "expiresAt" | "status"> & {
    /** While it waits for two people: how many of them have approved. */
    approvalsOfTwo: 0 | 1 | null;
  };

const WAITING = indexedBy(decisions, "decisions_waiting");

function waitingFor(actor: Actor, account?: string): SQL | undefined {
  authorize(actor, "read", account);
  return and(sql`${decisions.holdStatus} = 'waiting'`, withinReach(actor, decisions.account, account));
}

export async function countHolds(db: Database, actor: Actor, _params: Record<string, never>): Promise<number> {
  const [row] = await db.orm.select({ count: count() }).from(WAITING).where(waitingFor(actor));
  return row?.count ?? 0;
}

export interface HoldQueue {
  /** The page's holds, in the queue's order. */
  holds: QueuedHold[];
  /** Those in `keep` that are not on the page, whatever has become of them. */
  kept: QueuedHold[];
  /** How many wait in the account asked for, or in all. */
  total: number;
  /** Every account within reach in which a hold waits, whichever was asked for. */
  accounts: { account: string; count: number }[];
  /** The last page, if a later one was asked for. */
  page: number;
  pageSize: number;
}

/** Accounts take turns: each one's oldest waiting hold comes before any account's second. */
export async function listHolds(db: Database, actor: Actor, params: z.input<typeof holdQueueSchema>): Promise<HoldQueue> {
  const { account, keep = [] } = params;
  const asked = waitingFor(actor, account);
  return db.readConsistently(async (reader) => {
    const accounts = await reader.orm
      .select({ account: decisions.account, count: count() })
      .from(WAITING)
      .where(waitingFor(actor))
      .groupBy(decisions.account)
      .orderBy(decisions.account);
    const total = accounts.reduce((sum, each) => sum + (each.account === (account ?? each.account) ? each.count : 0), 0);
    const page = Math.max(1, Math.min(params.page ?? 1, Math.ceil(total / PAGE_SIZE)));
    const onPage = await reader.orm
      .select({ id: decisions.id })
      .from(WAITING)
      .where(asked)
      .orderBy(sql`row_number() OVER (PARTITION BY ${decisions.account} ORDER BY ${decisions.seq})`, decisions.seq)
      .limit(PAGE_SIZE)
      .offset((page - 1) * PAGE_SIZE);
    const ids = onPage.map(({ id }) => id);
    const found = await loadHolds(reader, actor, [...ids, ...keep]);
    const holdsOf = (wanted: string[]): QueuedHold[] => wanted.flatMap((id) => found.get(id) ?? []);
    return {
      holds: holdsOf(ids),
      kept: holdsOf(keep.filter((id) => !ids.includes(id))),
      total,
      accounts,
      page,
      pageSize: PAGE_SIZE,
    };
  });
}

async function loadHolds(db: Reader, actor: Actor, ids: string[]): Promise<Map<string, QueuedHold>> {
  const rows = await db.orm
    .select({ ...QUEUE_COLUMNS, status: decisions.holdStatus })
    .from(decisions)
    .where(among(decisions.id, ids));
  const latest = new Map<string, Pick<QueuedHold, "qty" | "expiresAt" | "approvalsOfTwo">>();
  for (const { type, body } of await findEvents(db, { decisionIds: ids, types: ["hold.opened", "hold.approved"] })) {
    const earlier = latest.get(body.decisionId);
    if (type === "hold.opened")
      latest.set(body.decisionId, { qty: body.qty, expiresAt: body.expiresAt, approvalsOfTwo: body.approvalsNeeded ? 0 : null });
    else if (earlier) earlier.approvalsOfTwo = 1;
  }
  const holds = rows.flatMap(({ status, ...row }) => {
    const hold = latest.get(row.id);
    return hold && status && reaches(actor, row.account) ? [{ ...row, status, ...hold }] : [];
  });
  return new Map(holds.map((hold) => [hold.id, hold]));
}

/** Null for a decision that was never held, does not exist, or is outside the actor's accounts. */
export async function readHold(db: Database, actor: Actor, { id }: { id: string }) {
  const record = await findReadableDecision(db, actor, id);
  if (!record?.hold) return null;
  const { account, proposed, events, hold, summary, order } = record;
  const held = events.findLast(
    (event): event is LogEvent<"decision.judged"> => event.type === "decision.judged" && event.body.verdict === "held",
  )?.body;
  if (!held?.plan) return null;
  const ended = hold.status === "waiting" ? undefined : events.findLast((event) => event.type === "hold.ended")?.body;
  const first = firstApprovalOf(record);
  const [owner] = await db.orm.select({ state: accounts.state }).from(accounts).where(eq(accounts.id, account));
  return {
    ...hold,
    id,
    account,
    evidence: proposed.evidence,
    currency: owner?.state.config.currency ?? "",
    onMargin: owner?.state.config.leverage !== undefined,
    agent: proposed.agent,
    heldAt: held.time,
    rationale: proposed.rationale ?? null,
    plan: held.plan,
    whyHeld: held.summary,
    /** The value of earlier entries that the approval threshold added to this one's. */
    alsoCounted: held.circumstances.past.unapprovedNotional ?? "0",
    firstApproval: first && {
      by: nameApprover(first),
      at: first.time,
      note: first.note ?? null,
      isViewers: first.person === actor.person?.toLowerCase(),
    },
    ending: ended
      ? {
          by: ended.by && nameApprover({ by: ended.by, person: ended.person }),
          at: ended.time,
          note: ended.note ?? null,
          summary,
          order: order?.status ?? null,
        }
      : null,
  };
}

export type HoldCard = NonNullable<Awaited<ReturnType<typeof readHold>>>;
