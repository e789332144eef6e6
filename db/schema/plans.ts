import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** It can be rebuilt from the log. Expiry is judged on reading, so no event marks it. */
export const plans = sqliteTable(
  "plans",
  {
    account: text("account").notNull(),
    id: text("id").notNull(),
    seq: integer("seq").notNull(),
    /** An imported plan counts only once its import has finished. */
    importId: text("import_id"),
    expiresAt: text("expires_at"),
    cancelledSeq: integer("cancelled_seq"),
    plan: text("plan").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.id, table.seq] })],
);
