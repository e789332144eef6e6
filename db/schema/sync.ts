import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** How far each account's sync has read. Outside the log: without its row, a sync reads everything again and adds nothing twice. */
export const syncCursors = sqliteTable("sync_cursors", {
  account: text("account").primaryKey(),
  venue: text("venue").notNull(),
  owner: text("owner").notNull(),
  cursor: text("cursor").notNull(),
});
