import { z } from "zod";
import type { Database } from "@/db/database";
import { loadDecisionRecord } from "@/db/decision-record";
import { accountCondition, allOf } from "@/db/filters";
import { findEvents } from "@/db/log";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
import type { Hold, HoldStatus } from "@/lib/core/messages/decisions";
import type { EvidenceLevel } from "@/lib/core/names";
import type { OrderStatus } from "@/lib/core/order";
import type { PlannedOrder } from "@/lib/core/rules/types";
import type { IsoTime } from "@/lib/core/time";

const MAX_LISTED = 100;
const idSchema = z.string().max(100);
export const holdQueueSchema = z.strictObject({ keep: z.array(idSchema).max(MAX_LISTED).default([]) });
export const holdIdSchema = z.strictObject({ id: idSchema });

export interface QueuedHold {
  id: string;
  seq: number;
  account: string;
  evidence: EvidenceLevel;
  side: string;
  qty: string;
  symbol: string;
  expiresAt: IsoTime;
  status: HoldStatus;
}

export interface HoldCard extends Hold {
  id: string;
  account: string;
  evidence: EvidenceLevel;
  currency: string;
  agent: string;
  heldAt: IsoTime;
  rationale: string | null;
  plan: PlannedOrder;
  whyHeld: string;
  ending: { by: string | null; at: IsoTime; note: string | null; summary: string; order: OrderStatus | null } | null;
}

function waitingFor(actor: Actor): ReturnType<typeof allOf> {
  authorize(actor, "read");
  return allOf([["hold_status = 'waiting'"], accountCondition(actor, undefined)]);
}

export async function countHolds(db: Database, actor: Actor, _params: Record<string, never>): Promise<number> {
  const { where, args } = waitingFor(actor);
  const row = await db.get<{ count: number }>(
    `SELECT count(*) AS count FROM decisions INDEXED BY decisions_waiting WHERE ${where}`,
    args,
  );
  return row?.count ?? 0;
}

/** The oldest holds that wait, and those in `keep` whatever has become of them. */
export async function listHolds(db: Database, actor: Actor, { keep }: { keep: string[] }): Promise<QueuedHold[]> {
  const { where, args } = waitingFor(actor);
  const rows = await db.all<Omit<QueuedHold, "qty" | "expiresAt">>(
    `SELECT id, seq, account, evidence, side, symbol, hold_status AS status FROM decisions
     WHERE id IN (SELECT value FROM json_each(?) UNION
                  SELECT id FROM (SELECT id FROM decisions INDEXED BY decisions_waiting WHERE ${where} ORDER BY seq LIMIT ${MAX_LISTED}))
     ORDER BY seq`,
    [JSON.stringify(keep), ...args],
  );
  const opened = await findEvents(db, { decisionIds: rows.map(({ id }) => id), types: ["hold.opened"] });
  const latest = new Map(opened.map(({ body }) => [body.decisionId, body]));
  return rows.flatMap((row) => {
    const hold = latest.get(row.id);
    return hold && reaches(actor, row.account) ? [{ ...row, qty: hold.qty, expiresAt: hold.expiresAt }] : [];
  });
}

/** Null for a decision that was never held, does not exist, or is outside the actor's accounts. */
export async function readHold(db: Database, actor: Actor, { id }: { id: string }): Promise<HoldCard | null> {
  authorize(actor, "read");
  const record = await loadDecisionRecord(db, id);
  if (!record?.hold || !reaches(actor, record.account)) return null;
  const { account, proposed, events, hold, summary, order } = record;
  const held = events.findLast(
    (event): event is LogEvent<"decision.judged"> => event.type === "decision.judged" && event.body.verdict === "held",
  )?.body;
  if (!held?.plan) return null;
  const ended = hold.status === "waiting" ? undefined : events.findLast((event) => event.type === "hold.ended")?.body;
  const config = await db.get<{ currency: string }>(
    "SELECT state ->> '$.config.currency' AS currency FROM accounts WHERE id = ?",
    [account],
  );
  return {
    ...hold,
    id,
    account,
    evidence: proposed.evidence,
    currency: config?.currency ?? "",
    agent: proposed.agent,
    heldAt: held.time,
    rationale: proposed.rationale ?? null,
    plan: held.plan,
    whyHeld: held.summary,
    ending: ended ? { by: ended.by, at: ended.time, note: ended.note ?? null, summary, order: order?.status ?? null } : null,
  };
}
