import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Each time that timestamping was turned on, or off (a null `url`). The last row is in force. */
export const timestampAuthorities = sqliteTable("timestamp_authorities", {
  seq: integer("seq").primaryKey(),
  url: text("url"),
  certificates: text("certificates"),
});

/** A day's first RFC 3161 token, in base64. `time` is the authority's. */
export const timestamps = sqliteTable("timestamps", {
  day: text("day").primaryKey(),
  root: text("root").notNull(),
  token: text("token").notNull(),
  time: text("time").notNull(),
  signer: text("signer").notNull(),
  authoritySeq: integer("authority_seq").notNull(),
});

/** Outside the log: an authority's run of failed requests, until one succeeds. */
export const timestampRetries = sqliteTable("timestamp_retries", {
  authoritySeq: integer("authority_seq").primaryKey(),
  attempts: integer("attempts").notNull(),
  message: text("message").notNull(),
  retryAt: text("retry_at").notNull(),
});
