import { sql } from "drizzle-orm";
import { blob, index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The truth: append-only and hash-chained. `body` is RFC 8785 JSON. */
export const events = sqliteTable(
  "events",
  {
    seq: integer("seq").primaryKey(),
    at: text("at").notNull(),
    type: text("type").notNull(),
    account: text("account"),
    body: text("body").notNull(),
    prev: text("prev").notNull(),
    hash: text("hash").notNull(),
    /** Derived from the body, to find a trace's events. It is not hashed; `doctor` checks it. */
    decisionId: text("decision_id"),
  },
  (table) => [
    index("events_decision").on(table.decisionId).where(sql`decision_id IS NOT NULL`),
    index("events_account").on(table.account),
    index("events_equity").on(table.account).where(sql`type = 'equity.read'`),
  ],
);

/** The version of each view as it is stored. While `rebuiltTo` is set, the view holds the log only up to that event. */
export const viewVersions = sqliteTable("view_versions", {
  name: text("name").primaryKey(),
  version: integer("version").notNull(),
  rebuiltTo: integer("rebuilt_to"),
});

/** JSON that events name by its SHA-256, stored once and compressed with raw DEFLATE. */
export const contents = sqliteTable("contents", {
  hash: text("hash").primaryKey(),
  deflated: blob("deflated", { mode: "buffer" }).notNull(),
});

/** Always empty. A commit inserts a null here to fail itself when its precondition no longer holds. */
export const preconditions = sqliteTable("preconditions", { holds: integer("holds").notNull() });

/** Each jump of a server's clock. `time` is the clock's after it. It can be rebuilt from the log. */
export const clockJumps = sqliteTable("clock_jumps", {
  seq: integer("seq").primaryKey(),
  time: text("time").notNull(),
  /** The date of its event. */
  logAt: text("log_at").notNull(),
  byMs: integer("by_ms"),
  offsetMs: integer("offset_ms").notNull(),
  confirmedBy: text("confirmed_by"),
});
