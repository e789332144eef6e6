import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** It can be rebuilt from the log. Expiry is judged on reading, so no event marks it. */
export const plans = sqliteTable(
  "plans",
  {
    account: text("account").notNull(),
    id: text("id").notNull(),
    seq: integer("seq").notNull(),
    expiresAt: text("expires_at").notNull(),
    cancelledSeq: integer("cancelled_seq"),
    plan: text("plan").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.id] }), index("plans_expiry").on(table.account, table.expiresAt)],
);
