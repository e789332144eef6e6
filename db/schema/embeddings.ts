import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A vector for each trade that has words. Outside the log: a missing row is made again while an endpoint is configured. */
export const tradeEmbeddings = sqliteTable("trade_embeddings", {
  /** The `key` in `trades`, which a rebuild of that view keeps. */
  tradeKey: integer("trade_key").primaryKey(),
  /** Only vectors of one space and length can be compared. */
  space: text("space").notNull(),
  dimensions: integer("dimensions").notNull(),
  vector: blob("vector").notNull(),
});
