import { randomUUID } from "node:crypto";
import { and, desc, eq, gt, lte, or } from "drizzle-orm";
import { build } from "@/db/database";
import { among } from "@/db/filters";
import { webhookDeliveries, webhooks } from "@/db/schema";
import { plusSeconds, SECOND_MS } from "@/lib/core/time";
import type { Gate } from "@/lib/gate/gate";
import { sendNotice } from "./formats";
import { fillOutbox, markLanes } from "./lanes";
import { NOTICE_KIND_NAMES, NOTICE_KINDS, type WebhookNotice } from "./notices";
import { DEADLINE_SECONDS } from "./send";
import { DELIVERY_ACCOUNT, DELIVERY_KIND, readWebhooks, type Webhook, waitsFor } from "./store";

const SENDS_PER_PASS = 10;
/** After this long a pass starts no further send, so that a slow receiver does not keep a new latch from being read. */
const SENDING_MS = 2 * SECOND_MS;
const CLAIM_SECONDS = DEADLINE_SECONDS * 6;
const RETRY_AFTER_SECONDS = [5, 30, 120, 600, 1800, 3600];
const URGENT_KINDS = NOTICE_KIND_NAMES.filter((kind) => NOTICE_KINDS[kind].urgent);

/** Sends an urgent notice if one is due, or else the next account's oldest. False when there is no point in going on. */
async function deliverNext(gate: Gate, webhook: Webhook): Promise<boolean> {
  const { db } = gate.store;
  const now = gate.now();
  const { id, dueAt, attempts } = webhookDeliveries;
  // A time further ahead than any retry was written before the clock went back.
  const isDue = or(eq(attempts, 0), lte(dueAt, now), gt(dueAt, plusSeconds(now, Math.max(...RETRY_AFTER_SECONDS))));
  const hadItsTurn = lte(
    DELIVERY_ACCOUNT,
    build.select({ id: webhooks.lastAccount }).from(webhooks).where(eq(webhooks.id, webhook.id)),
  );
  const [due] = await db.orm
    .select()
    .from(webhookDeliveries)
    .where(and(waitsFor(webhook.id), isDue))
    .orderBy(desc(among(DELIVERY_KIND, URGENT_KINDS)), hadItsTurn, DELIVERY_ACCOUNT, dueAt, id)
    .limit(1);
  if (!due) return false;
  const claim = randomUUID();
  const claimed = await db.orm
    .update(webhookDeliveries)
    .set({ claim, dueAt: plusSeconds(now, CLAIM_SECONDS), attempts: due.attempts + 1 })
    .where(and(eq(id, due.id), eq(attempts, due.attempts)))
    .returning({ id });
  if (claimed.length === 0) return true;

  const notice: WebhookNotice = JSON.parse(due.notice);
  const { delivered, result } = await sendNotice(webhook, notice);
  const wait = RETRY_AFTER_SECONDS[due.attempts];
  const status = delivered ? "delivered" : wait === undefined ? "failed" : "waiting";
  const takeTurn = build
    .update(webhooks)
    .set({ lastAccount: notice.account ?? "" })
    .where(eq(webhooks.id, webhook.id));
  await db.commit([
    build
      .update(webhookDeliveries)
      .set({ status, result, dueAt: plusSeconds(gate.now(), wait ?? 0) })
      .where(and(eq(id, due.id), eq(webhookDeliveries.claim, claim))),
    ...(URGENT_KINDS.some((kind) => kind === notice.kind) ? [] : [takeTurn]),
  ]);
  return delivered;
}

/** Follows the log and sends what is due. The gate never waits for it. */
export async function runOutbox(gate: Gate): Promise<void> {
  const serve = async (webhook: Webhook): Promise<void> => {
    await markLanes(gate.store.db, webhook);
    await fillOutbox(gate, webhook);
    const untilMs = gate.clock.nowMs() + SENDING_MS;
    for (let sent = 0; sent < SENDS_PER_PASS && gate.clock.nowMs() < untilMs; sent++) {
      if (!(await deliverNext(gate, webhook))) return;
    }
  };
  await Promise.all((await readWebhooks(gate.store.db)).map((webhook) => serve(webhook).catch(gate.onError)));
}
