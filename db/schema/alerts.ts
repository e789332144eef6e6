import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

// Outside the log: none of these decides anything.

/** Each agent's latest call. Many calls append nothing, such as a look at a held order. */
export const lastCalls = sqliteTable(
  "last_calls",
  { account: text("account").notNull(), agent: text("agent").notNull(), at: text("at").notNull() },
  (table) => [primaryKey({ columns: [table.account, table.agent] })],
);

/** For how long each watched account's market has been open since its last call, which is empty if there was none. */
export const silences = sqliteTable("silences", {
  account: text("account").primaryKey(),
  lastCallAt: text("last_call_at").notNull(),
  openMs: integer("open_ms").notNull(),
  countedTo: text("counted_to").notNull(),
});

/** The alerts that stand. A row is stored with the alert's event, so its key keeps a second server from raising it again. */
export const raisedAlerts = sqliteTable(
  "raised_alerts",
  { subject: text("subject").notNull(), name: text("name").notNull() },
  (table) => [primaryKey({ columns: [table.subject, table.name] })],
);
