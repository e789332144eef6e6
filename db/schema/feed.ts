import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

// What users' own venues have pushed, and what waits for them. It stands outside the log, as a broker's books would.

/** Every change to an account's rows in any feed table raises `version` by one, which is what orders two processes. */
export const feedAccounts = sqliteTable("feed_accounts", {
  account: text("account").primaryKey(),
  version: integer("version").notNull(),
  board: text("board").notNull(),
});

export const feedOrders = sqliteTable(
  "feed_orders",
  {
    account: text("account").notNull(),
    clientOrderId: text("client_order_id").notNull(),
    /** 1 until it is collected, withdrawn or expired. */
    waiting: integer("waiting").notNull(),
    body: text("body").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.account, table.clientOrderId] }),
    index("feed_orders_waiting").on(table.account).where(sql`waiting = 1`),
  ],
);

/** Fills, splits and cash moves, in the order of arrival. */
export const feedActivity = sqliteTable(
  "feed_activity",
  {
    account: text("account").notNull(),
    seq: integer("seq").notNull(),
    id: text("id").notNull(),
    body: text("body").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.seq] }), uniqueIndex("feed_activity_id").on(table.account, table.id)],
);
