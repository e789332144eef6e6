import { and, eq, notExists, type SQL, sql } from "drizzle-orm";
import { build, type Reader, type Statement } from "@/db/database";
import { webhookDeliveries, webhooks } from "@/db/schema";
import type { FormatName } from "./formats";
import type { NoticeKind } from "./notices";

export type Webhook = Omit<typeof webhooks.$inferSelect, "kinds"> & { format: FormatName; kinds: NoticeKind[] };
export type NewDelivery = Omit<typeof webhookDeliveries.$inferInsert, "webhookId">;

export const readWebhooks = async (db: Reader): Promise<Webhook[]> =>
  (await db.orm.select().from(webhooks).orderBy(webhooks.name)) as Webhook[];

export const isRemoved = (webhookId: string): SQL => notExists(build.select().from(webhooks).where(eq(webhooks.id, webhookId)));

/** The status is a literal, as the partial index needs. */
export const waitsFor = (webhookId: string): SQL | undefined =>
  and(eq(webhookDeliveries.webhookId, webhookId), sql`${webhookDeliveries.status} = 'waiting'`);

export const DELIVERY_ACCOUNT = sql<string>`coalesce(${webhookDeliveries.notice} ->> 'account', '')`;
export const DELIVERY_KIND = sql<string>`${webhookDeliveries.notice} ->> 'kind'`;

/** Stores nothing for an event that already has a delivery, or for a webhook that was removed meanwhile. */
export function storeDeliveries(webhookId: string, rows: NewDelivery[]): Statement[] {
  return [
    ...rows.map((row) =>
      build
        .insert(webhookDeliveries)
        .values({ ...row, webhookId })
        .onConflictDoNothing(),
    ),
    build.delete(webhookDeliveries).where(and(eq(webhookDeliveries.webhookId, webhookId), isRemoved(webhookId))),
  ];
}
