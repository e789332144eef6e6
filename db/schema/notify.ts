import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** Outside the log, because a webhook's URL is a secret. `cursor` is the last event that was considered for it. */
export const webhooks = sqliteTable("webhooks", {
  id: text("id").primaryKey(),
  name: text("name").notNull().unique(),
  format: text("format").notNull(),
  url: text("url").notNull(),
  kinds: text("kinds", { mode: "json" }).$type<string[]>().notNull(),
  cursor: integer("cursor").notNull(),
});

/** The outbox. `seq` is the event that it tells of, and null for a test. Moving `due_at` ahead claims a row. */
export const webhookDeliveries = sqliteTable(
  "webhook_deliveries",
  {
    id: integer("id").primaryKey({ autoIncrement: true }),
    webhookId: text("webhook_id").notNull(),
    seq: integer("seq"),
    notice: text("notice").notNull(),
    status: text("status").$type<"waiting" | "delivered" | "failed">().notNull(),
    attempts: integer("attempts").notNull(),
    dueAt: text("due_at").notNull(),
    claim: text("claim"),
    result: text("result"),
  },
  (table) => [
    uniqueIndex("webhook_deliveries_event").on(table.webhookId, table.seq),
    index("webhook_deliveries_due").on(table.webhookId, table.dueAt).where(sql`status = 'waiting'`),
  ],
);
