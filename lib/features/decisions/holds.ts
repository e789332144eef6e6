import { and, count, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "@/db/database";
import { columnsOf, indexedBy, withinReach } from "@/db/filters";
import { findEvents } from "@/db/log";
import { accounts, type DecisionRow, decisions } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
import type { Hold } from "@/lib/core/messages/decisions";
import { findReadableDecision } from "./trace/readable-decision";

const MAX_LISTED = 100;
const idSchema = z.string().max(100);
export const holdQueueSchema = z.strictObject({ keep: z.array(idSchema).max(MAX_LISTED).default([]) });
export const holdIdSchema = z.strictObject({ id: idSchema });

const QUEUE_COLUMNS = columnsOf(decisions, "id", "seq", "account", "evidence", "side", "symbol");
export type QueuedHold = Pick<DecisionRow, keyof typeof QUEUE_COLUMNS> & Pick<Hold, "qty" | "expiresAt" | "status">;

const WAITING = indexedBy(decisions, "decisions_waiting");

function waitingFor(actor: Actor): SQL | undefined {
  authorize(actor, "read");
  return and(sql`${decisions.holdStatus} = 'waiting'`, withinReach(actor, decisions.account));
}

export async function countHolds(db: Database, actor: Actor, _params: Record<string, never>): Promise<number> {
  const [row] = await db.orm.select({ count: count() }).from(WAITING).where(waitingFor(actor));
  return row?.count ?? 0;
}

/** The oldest holds that wait, and those in `keep` whatever has become of them. */
export async function listHolds(db: Database, actor: Actor, { keep }: { keep: string[] }): Promise<QueuedHold[]> {
  const oldest = db.orm
    .select({ id: decisions.id })
    .from(WAITING)
    .where(waitingFor(actor))
    .orderBy(decisions.seq)
    .limit(MAX_LISTED);
  const rows = await db.orm
    .select({ ...QUEUE_COLUMNS, status: decisions.holdStatus })
    .from(decisions)
    .where(sql`${decisions.id} IN (SELECT value FROM json_each(${JSON.stringify(keep)}) UNION SELECT * FROM ${oldest})`)
    .orderBy(decisions.seq);
  const opened = await findEvents(db, { decisionIds: rows.map(({ id }) => id), types: ["hold.opened"] });
  const latest = new Map(opened.map(({ body }) => [body.decisionId, body]));
  return rows.flatMap(({ status, ...row }) => {
    const hold = latest.get(row.id);
    return hold && status && reaches(actor, row.account) ? [{ ...row, status, qty: hold.qty, expiresAt: hold.expiresAt }] : [];
  });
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
  const [owner] = await db.orm.select({ state: accounts.state }).from(accounts).where(eq(accounts.id, account));
  return {
    ...hold,
    id,
    account,
    evidence: proposed.evidence,
    currency: owner?.state.config.currency ?? "",
    agent: proposed.agent,
    heldAt: held.time,
    rationale: proposed.rationale ?? null,
    plan: held.plan,
    whyHeld: held.summary,
    ending: ended ? { by: ended.by, at: ended.time, note: ended.note ?? null, summary, order: order?.status ?? null } : null,
  };
}

export type HoldCard = NonNullable<Awaited<ReturnType<typeof readHold>>>;
