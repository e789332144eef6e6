import { randomUUID } from "node:crypto";
import { desc, eq } from "drizzle-orm";
import { z } from "zod";
import { build, type Database, isConflict } from "@/db/database";
import { readHead } from "@/db/log";
import { webhookDeliveries, webhookLanes, webhooks } from "@/db/schema";
import { type Actor, authorizeAllAccounts } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import type { Gate } from "@/lib/gate/gate";
import { FORMAT_NAMES, FORMATS, sendNotice } from "./formats";
import { NOTICE_KIND_NAMES, NOTICE_KINDS, type WebhookNotice } from "./notices";
import { maskUrl, type PostResult } from "./send";
import { readWebhooks, storeDeliveries, type Webhook } from "./store";

const MAX_WEBHOOKS = 20;
const DELIVERIES_LISTED = 50;

export const newWebhookSchema = z.strictObject({
  name: z.string().trim().min(1, "give the webhook a name").max(60),
  format: z.enum(FORMAT_NAMES),
  url: z
    .string()
    .trim()
    .max(2000)
    .pipe(z.url({ protocol: /^https?$/, error: "must be an address that starts with https:// or http://" })),
  kinds: z.array(z.enum(NOTICE_KIND_NAMES)).min(1, "choose at least one kind of notice").max(NOTICE_KIND_NAMES.length),
});

function authorizeWebhooks(actor: Actor): void {
  authorizeAllAccounts(
    actor,
    "administer",
    "Webhooks report on every account, so only an admin of all accounts can manage them.",
  );
}

async function findWebhook(db: Database, id: string): Promise<Webhook> {
  const webhook = (await readWebhooks(db)).find((each) => each.id === id);
  if (!webhook) throw refusal("not_found", "This webhook has been removed.");
  return webhook;
}

/** The webhook receives notices of later events only. */
export async function addWebhook(gate: Gate, actor: Actor, input: z.output<typeof newWebhookSchema>): Promise<string> {
  authorizeWebhooks(actor);
  const { db } = gate.store;
  const { name, format, url, kinds } = input;
  const { username, password, pathname } = new URL(url);
  if (username || password) throw refusal("invalid_input", "url: it cannot hold a user name or password.");
  if (format === "ntfy" && !/\/[\w-]{1,64}\/?$/.test(pathname))
    throw refusal("invalid_input", "url: it must end with the topic, as in https://ntfy.sh/my-topic.");
  const names = (await readWebhooks(db)).map((row) => row.name);
  if (names.includes(name)) throw refusal("already_exists", "name: another webhook already has this name.");
  if (names.length >= MAX_WEBHOOKS) throw refusal("too_large", `There can be at most ${MAX_WEBHOOKS} webhooks.`);

  const webhookId = randomUUID();
  const insert = build.insert(webhooks).values({ id: webhookId, name, format, url, kinds, cursor: (await readHead(db)).seq });
  const added = newEvent("webhook.added", gate.now(), { webhookId, name, format, kinds, by: actor.name });
  await gate.store.append([added], [insert]).catch((error: unknown) => {
    throw isConflict(error) ? refusal("already_exists", "name: another webhook already has this name.") : error;
  });
  return webhookId;
}

export async function removeWebhook(gate: Gate, actor: Actor, webhookId: string): Promise<void> {
  authorizeWebhooks(actor);
  const { name } = await findWebhook(gate.store.db, webhookId);
  await gate.store.append(
    [newEvent("webhook.removed", gate.now(), { webhookId, name, by: actor.name })],
    [
      build.delete(webhookDeliveries).where(eq(webhookDeliveries.webhookId, webhookId)),
      build.delete(webhookLanes).where(eq(webhookLanes.webhookId, webhookId)),
      build.delete(webhooks).where(eq(webhooks.id, webhookId)),
    ],
  );
}

/** Sent at once, and not retried. */
export async function testWebhook(gate: Gate, actor: Actor, webhookId: string): Promise<PostResult> {
  authorizeWebhooks(actor);
  const notice: WebhookNotice = {
    id: `test-${randomUUID()}`,
    kind: "test",
    at: gate.now(),
    account: null,
    title: "A test from Countersign",
    text: "This webhook works. Nothing needs your attention.",
    url: `${gate.publicUrl()}/approvals`,
  };
  const webhook = await findWebhook(gate.store.db, webhookId);
  await gate.store.append([newEvent("webhook.tested", notice.at, { webhookId, name: webhook.name, by: actor.name })]);
  const attempt = await sendNotice(webhook, notice);
  const status = attempt.delivered ? "delivered" : "failed";
  await gate.store.db.commit(
    storeDeliveries(webhookId, [
      { notice: JSON.stringify(notice), status, attempts: 1, dueAt: notice.at, result: attempt.result },
    ]),
  );
  return attempt;
}

export async function listWebhooks(db: Database, actor: Actor, _params: Record<string, never>) {
  authorizeWebhooks(actor);
  const { id, notice, status, attempts, dueAt, result } = webhookDeliveries;
  const deliveries = await db.orm
    .select({ id, webhook: webhooks.name, notice, status, attempts, dueAt, result })
    .from(webhookDeliveries)
    .crossJoin(webhooks)
    .where(eq(webhooks.id, webhookDeliveries.webhookId))
    .orderBy(desc(id))
    .limit(DELIVERIES_LISTED);
  return {
    webhooks: (await readWebhooks(db)).map(({ id, name, format, url, kinds }) => ({
      id,
      name,
      format: FORMATS[format].label,
      maskedUrl: maskUrl(url),
      kinds: kinds.map((kind) => NOTICE_KINDS[kind].label),
    })),
    deliveries: deliveries.map((row) => ({ ...row, notice: JSON.parse(row.notice) as WebhookNotice })),
  };
}

export type WebhookList = Awaited<ReturnType<typeof listWebhooks>>;
