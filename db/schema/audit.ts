import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** The days that have been sealed. It can be rebuilt from the log. */
export const auditDays = sqliteTable("audit_days", {
  day: text("day").primaryKey(),
  firstSeq: integer("first_seq").notNull(),
  lastSeq: integer("last_seq").notNull().unique(),
  root: text("root").notNull(),
  prevRoot: text("prev_root").notNull(),
  checkpoint: text("checkpoint").notNull(),
});

/** The daily checkpoints of a log that is dated in the future, each with its timestamp once it has one. It can be rebuilt from the log. */
export const interimCheckpoints = sqliteTable("interim_checkpoints", {
  lastSeq: integer("last_seq").primaryKey(),
  day: text("day").notNull(),
  root: text("root").notNull(),
  checkpoint: text("checkpoint").notNull(),
  token: text("token"),
  time: text("time"),
  signer: text("signer"),
});

/** Public keys only. It can be rebuilt from the log. `replaces` is empty for the first, and unique so that the line cannot fork. */
export const signingKeys = sqliteTable("signing_keys", {
  keyId: text("key_id").primaryKey(),
  seq: integer("seq").notNull(),
  addedAt: text("added_at").notNull(),
  replaces: text("replaces").notNull().unique(),
  record: text("record").notNull(),
});

/** Every checkpoint signed. Outside the log: each carries its own signature, and an export must not move the head. */
export const auditCheckpoints = sqliteTable(
  "audit_checkpoints",
  {
    id: integer("id").primaryKey({ autoIncrement: true }),
    seq: integer("seq").notNull(),
    keyId: text("key_id").notNull(),
    checkpoint: text("checkpoint").notNull(),
  },
  (table) => [uniqueIndex("audit_checkpoints_seq").on(table.seq, table.keyId)],
);

/** A cache of the roots of full blocks of a day's events, so that a proof reads one block. It is safe to empty. */
export const auditBlocks = sqliteTable("audit_blocks", {
  lastSeq: integer("last_seq").primaryKey(),
  lastHash: text("last_hash").notNull(),
  root: text("root").notNull(),
});

/** Where checkpoints are published. Outside the log, because a URL may be a secret. `cursor` is the id of the last one sent. */
export const auditTargets = sqliteTable("audit_targets", {
  id: text("id").primaryKey(),
  kind: text("kind").$type<"folder" | "url">().notNull(),
  address: text("address").notNull().unique(),
  cursor: integer("cursor").notNull(),
  failures: integer("failures").notNull(),
  dueAt: text("due_at").notNull(),
  result: text("result"),
});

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
