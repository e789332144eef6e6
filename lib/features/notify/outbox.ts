import { randomUUID } from "node:crypto";
import type { Statement } from "@/db/database";
import { among } from "@/db/filters";
import { findEventHeaders, findEvents, readHead } from "@/db/log";
import { accounts } from "@/db/schema";
import type { EvidenceLevel } from "@/lib/core/names";
import { plusSeconds } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import type { FormatName } from "./formats";
import { NOTICE_KINDS, type NoticeKind, noticeOf } from "./notices";
import { DEADLINE_SECONDS, sendNotice } from "./send";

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

export interface WebhookRow {
  id: string;
  name: string;
  format: FormatName;
  url: string;
  kinds: string;
  cursor: number;
}

/** Two servers may both do this: the unique index keeps one row per webhook and event. */
async function enqueue(gate: Gate, webhook: WebhookRow): Promise<void> {
  const { db } = gate.store;
  const upTo = Math.min((await readHead(db)).seq, webhook.cursor + EVENTS_PER_PASS);
  if (upTo <= webhook.cursor) return;
  const kinds = JSON.parse(webhook.kinds) as NoticeKind[];
  const types = kinds.flatMap((kind) => NOTICE_KINDS[kind].events);
  const headers = await findEventHeaders(db, { afterSeq: webhook.cursor, lastSeq: upTo, types });
  const ids = [...new Set(headers.flatMap(({ account }) => account ?? []))];
  const levels = await db.orm
    .select({ id: accounts.id, evidence: accounts.evidence })
    .from(accounts)
    .where(among(accounts.id, ids));
  const evidenceOf = new Map(levels.map(({ id, evidence }) => [id, evidence]));
  const seqs = headers.filter(({ account, type }) => isReal(evidenceOf.get(account ?? ""), type)).map(({ seq }) => seq);
  const inserts: Statement[] = [];
  for (const event of await findEvents(db, { seqs })) {
    const notice = await noticeOf(db, event, kinds, gate.publicUrl());
    if (!notice) continue;
    inserts.push({
      sql: `INSERT OR IGNORE INTO webhook_deliveries (webhook_id, seq, notice, status, attempts, due_at)
            SELECT id, ?, ?, 'waiting', 0, ? FROM webhooks WHERE id = ?`,
      args: [event.seq, JSON.stringify(notice), gate.now(), webhook.id],
    });
  }
  await db.commit([
    ...inserts,
    { sql: "UPDATE webhooks SET cursor = max(cursor, ?) WHERE id = ?", args: [upTo, webhook.id] },
    {
      sql: "DELETE FROM webhook_deliveries WHERE status <> 'waiting' AND id <= (SELECT max(id) FROM webhook_deliveries) - ?",
      args: [DELIVERIES_KEPT],
    },
  ]);
}

/** False when there is no point in going on with this webhook in this pass. */
async function deliverNext(gate: Gate, webhook: WebhookRow): Promise<boolean> {
  const { db } = gate.store;
  const now = gate.now();
  const due = await db.get<{ id: number; notice: string; attempts: number }>(
    "SELECT id, notice, attempts FROM webhook_deliveries WHERE webhook_id = ? AND status = 'waiting' AND due_at <= ? ORDER BY due_at, id LIMIT 1",
    [webhook.id, now],
  );
  if (!due) return false;
  const claim = randomUUID();
  await db.commit([
    {
      sql: "UPDATE webhook_deliveries SET claim = ?, due_at = ?, attempts = attempts + 1 WHERE id = ? AND attempts = ?",
      args: [claim, plusSeconds(now, CLAIM_SECONDS), due.id, due.attempts],
    },
  ]);
  if (!(await db.get("SELECT id FROM webhook_deliveries WHERE id = ? AND claim = ?", [due.id, claim]))) return true;

  const { delivered, result } = await sendNotice(webhook, JSON.parse(due.notice));
  const wait = RETRY_AFTER_SECONDS[due.attempts];
  const status = delivered ? "delivered" : wait === undefined ? "failed" : "waiting";
  await db.commit([
    {
      sql: "UPDATE webhook_deliveries SET status = ?, result = ?, due_at = ? WHERE id = ? AND claim = ?",
      args: [status, result, plusSeconds(gate.now(), wait ?? 0), due.id, claim],
    },
  ]);
  return delivered;
}

/** Follows the log and sends what is due. The gate never waits for it. */
export async function runOutbox(gate: Gate): Promise<void> {
  const webhooks = await gate.store.db.all<WebhookRow>("SELECT * FROM webhooks");
  const serve = async (webhook: WebhookRow): Promise<void> => {
    await enqueue(gate, webhook);
    for (let sent = 0; sent < SENDS_PER_PASS; sent++) if (!(await deliverNext(gate, webhook))) return;
  };
  await Promise.all(webhooks.map((webhook) => serve(webhook).catch(gate.onError)));
}
