import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

// Both tables can be rebuilt from the log.

/** One row per call through a proxy that was forwarded or refused. */
export const shownCalls = sqliteTable(
  "shown_calls",
  {
    seq: integer("seq").primaryKey(),
    account: text("account").notNull(),
    agent: text("agent").notNull(),
  },
  (table) => [index("shown_calls_agent").on(table.account, table.agent)],
);

/** The latest value that each agent was shown of `cash`, `positions` and each `quotes.SYMBOL`. */
export const shownValues = sqliteTable(
  "shown_values",
  {
    account: text("account").notNull(),
    agent: text("agent").notNull(),
    subject: text("subject").notNull(),
    seq: integer("seq").notNull(),
    at: text("at").notNull(),
    value: text("value").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.agent, table.subject] })],
);
