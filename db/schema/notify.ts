import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** Outside the log, because a webhook's URL is a secret. `cursor` is the last event that was considered for it. */
export const webhooks = sqliteTable("webhooks", {
  id: text("id").primaryKey(),
  name: text("name").notNull().unique(),
  format: text("format").notNull(),
  url: text("url").notNull(),
  kinds: text("kinds", { mode: "json" }).$type<string[]>().notNull(),
  cursor: integer("cursor").notNull(),
  /** The account that had the last turn to send. */
  lastAccount: text("last_account"),
});

/** One account's notices of one kind. Its events after `afterSeq`, up to `lastSeq`, have yet to be told of. */
export const webhookLanes = sqliteTable(
  "webhook_lanes",
  {
    webhookId: text("webhook_id").notNull(),
    /** Empty for events of no account. */
    account: text("account").notNull(),
    kind: text("kind").notNull(),
    afterSeq: integer("after_seq").notNull(),
    lastSeq: integer("last_seq").notNull(),
    /** When its allowance of notices is whole again. */
    refilledAtMs: integer("refilled_at_ms").notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.webhookId, table.account, table.kind] })],
);

/** The outbox. `seq` is the last event that it tells of, and null for a test. Moving `due_at` ahead claims a row. */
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
