import { randomUUID } from "node:crypto";
import { and, eq, lte, max, ne, notExists, sql } from "drizzle-orm";
import { build, type Reader, type Statement } from "@/db/database";
import { among } from "@/db/filters";
import { findEventHeaders, findEvents, readHead } from "@/db/log";
import { accounts, webhookDeliveries, webhooks } from "@/db/schema";
import type { EvidenceLevel } from "@/lib/core/names";
import { plusSeconds } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import { type FormatName, sendNotice } from "./formats";
import { NOTICE_KINDS, type NoticeKind, noticeOf } from "./notices";
import { DEADLINE_SECONDS } from "./send";

const EVENTS_PER_PASS = 5000;
const SENDS_PER_PASS = 10;
const DELIVERIES_KEPT = 1000;
const CLAIM_SECONDS = DEADLINE_SECONDS * 6;
const RETRY_AFTER_SECONDS = [5, 30, 120, 600, 1800, 3600];

/** An account that only holds a history has the level `replay`, but the trades that reach it did happen. */
function isReal(evidence: EvidenceLevel | undefined, type: string): boolean {
  if (evidence === "replay") return type === "history.imported" || type === "trade.reported";
  return evidence !== undefined && evidence !== "simulation";
}

export type Webhook = Omit<typeof webhooks.$inferSelect, "kinds"> & { format: FormatName; kinds: NoticeKind[] };
type NewDelivery = Omit<typeof webhookDeliveries.$inferInsert, "webhookId">;

export const readWebhooks = async (db: Reader): Promise<Webhook[]> =>
  (await db.orm.select().from(webhooks).orderBy(webhooks.name)) as Webhook[];

/** Stores nothing for an event that already has a delivery, or for a webhook that was removed meanwhile. */
export function storeDeliveries(webhookId: string, rows: NewDelivery[]): Statement[] {
  const isRemoved = notExists(build.select().from(webhooks).where(eq(webhooks.id, webhookId)));
  return [
    ...rows.map((row) =>
      build
        .insert(webhookDeliveries)
        .values({ ...row, webhookId })
        .onConflictDoNothing(),
    ),
    build.delete(webhookDeliveries).where(and(eq(webhookDeliveries.webhookId, webhookId), isRemoved)),
  ];
}

/** Two servers may both do this: the unique index keeps one row per webhook and event. */
async function enqueue(gate: Gate, webhook: Webhook): Promise<void> {
  const { db } = gate.store;
  const upTo = Math.min((await readHead(db)).seq, webhook.cursor + EVENTS_PER_PASS);
  if (upTo <= webhook.cursor) return;
  const { kinds } = webhook;
  const types = kinds.flatMap((kind) => NOTICE_KINDS[kind].events);
  const headers = await findEventHeaders(db, { afterSeq: webhook.cursor, lastSeq: upTo, types });
  const ids = [...new Set(headers.flatMap(({ account }) => account ?? []))];
  const levels = await db.orm
    .select({ id: accounts.id, evidence: accounts.evidence })
    .from(accounts)
    .where(among(accounts.id, ids));
  const evidenceOf = new Map(levels.map(({ id, evidence }) => [id, evidence]));
  const seqs = headers.filter(({ account, type }) => isReal(evidenceOf.get(account ?? ""), type)).map(({ seq }) => seq);
  const deliveries: NewDelivery[] = [];
  for (const event of await findEvents(db, { seqs })) {
    const notice = await noticeOf(db, event, kinds, gate.publicUrl());
    if (!notice) continue;
    deliveries.push({ seq: event.seq, notice: JSON.stringify(notice), status: "waiting", attempts: 0, dueAt: gate.now() });
  }
  const newestId = build.select({ id: max(webhookDeliveries.id) }).from(webhookDeliveries);
  await db.commit([
    ...storeDeliveries(webhook.id, deliveries),
    build
      .update(webhooks)
      .set({ cursor: sql`max(${webhooks.cursor}, ${upTo})` })
      .where(eq(webhooks.id, webhook.id)),
    build
      .delete(webhookDeliveries)
      .where(and(ne(webhookDeliveries.status, "waiting"), lte(webhookDeliveries.id, sql`${newestId} - ${DELIVERIES_KEPT}`))),
  ]);
}

/** False when there is no point in going on with this webhook in this pass. */
async function deliverNext(gate: Gate, webhook: Webhook): Promise<boolean> {
  const { db } = gate.store;
  const now = gate.now();
  const { id, webhookId, dueAt, attempts } = webhookDeliveries;
  // A literal, as the partial index needs.
  const isWaiting = sql`${webhookDeliveries.status} = 'waiting'`;
  const [due] = await db.orm
    .select()
    .from(webhookDeliveries)
    .where(and(eq(webhookId, webhook.id), isWaiting, lte(dueAt, now)))
    .orderBy(dueAt, id)
    .limit(1);
  if (!due) return false;
  const claim = randomUUID();
  const claimed = await db.orm
    .update(webhookDeliveries)
    .set({ claim, dueAt: plusSeconds(now, CLAIM_SECONDS), attempts: due.attempts + 1 })
    .where(and(eq(id, due.id), eq(attempts, due.attempts)))
    .returning({ id });
  if (claimed.length === 0) return true;

  const { delivered, result } = await sendNotice(webhook, JSON.parse(due.notice));
  const wait = RETRY_AFTER_SECONDS[due.attempts];
  const status = delivered ? "delivered" : wait === undefined ? "failed" : "waiting";
  await db.orm
    .update(webhookDeliveries)
    .set({ status, result, dueAt: plusSeconds(gate.now(), wait ?? 0) })
    .where(and(eq(id, due.id), eq(webhookDeliveries.claim, claim)));
  return delivered;
}

/** Follows the log and sends what is due. The gate never waits for it. */
export async function runOutbox(gate: Gate): Promise<void> {
  const serve = async (webhook: Webhook): Promise<void> => {
    await enqueue(gate, webhook);
    for (let sent = 0; sent < SENDS_PER_PASS; sent++) if (!(await deliverNext(gate, webhook))) return;
  };
  await Promise.all((await readWebhooks(gate.store.db)).map((webhook) => serve(webhook).catch(gate.onError)));
}
