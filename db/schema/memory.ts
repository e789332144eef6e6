import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { ClaimBasis, MemoryKind, Standing } from "@/lib/core/memory/item";

// Every table here but the embeddings can be rebuilt from the log.

/** Remembered items, and claims: the rows with a `basis`. `seq` is that of the `memory.recorded` event. */
export const memoryItems = sqliteTable(
  "memory_items",
  {
    seq: integer("seq").primaryKey(),
    /** Where `id` is unique: see `spaceOf`. */
    space: text("space").notNull(),
    id: text("id").notNull(),
    /** Whose readers may see it: a claim's receiver, else the account binding. Null for everyone's. */
    owner: text("owner"),
    kind: text("kind").$type<MemoryKind>(),
    basis: text("basis").$type<ClaimBasis>(),
    parentRequest: text("parent_request"),
    text: text("text").notNull(),
    source: text("source").notNull(),
    observedAt: text("observed_at").notNull(),
    effectiveFrom: text("effective_from"),
    effectiveUntil: text("effective_until"),
    supersedes: text("supersedes"),
    supersedesSeq: integer("supersedes_seq"),
    symbol: text("symbol"),
    venue: text("venue"),
    account: text("account"),
    mandateVersion: integer("mandate_version"),
    snapshotId: text("snapshot_id"),
    /** A hash of the cash and positions in that snapshot. */
    portfolio: text("portfolio"),
    /** A hash of the text and bindings, which repeats share. */
    sameness: text("sameness").notNull(),
    recordedAt: text("recorded_at").notNull(),
    recordedBy: text("recorded_by").notNull(),
    /** The accounts of the agent key that stored it. Null if it is foreign to no account. */
    writerAccounts: text("writer_accounts", { mode: "json" }).$type<readonly string[]>(),
    retiredSeq: integer("retired_seq"),
    retiredAt: text("retired_at"),
    retiredBy: text("retired_by"),
    retiredNote: text("retired_note"),
  },
  (table) => [
    uniqueIndex("memory_items_id").on(table.id, table.space),
    index("memory_items_owner").on(table.owner),
    index("memory_items_sameness").on(table.sameness, table.observedAt),
    index("memory_items_supersedes").on(table.supersedesSeq).where(sql`supersedes_seq IS NOT NULL`),
  ],
);

/** The latest key of each name, for items whose event names only their author. `accounts` is null unless it is an agent's. */
export const memoryWriters = sqliteTable("memory_writers", {
  name: text("name").primaryKey(),
  accounts: text("accounts", { mode: "json" }).$type<string[]>(),
});

/** Finds the `memory.recalled` and `claims.delivered` events of a snapshot or a request. */
export const memoryRetrievals = sqliteTable(
  "memory_retrievals",
  {
    seq: integer("seq").primaryKey(),
    account: text("account").notNull(),
    snapshotId: text("snapshot_id").notNull(),
    /** Null for a recall. */
    parentRequest: text("parent_request"),
  },
  (table) => [
    index("memory_retrievals_snapshot").on(table.snapshotId),
    index("memory_retrievals_request").on(table.account, table.parentRequest).where(sql`parent_request IS NOT NULL`),
  ],
);

/** The decisions that named an item in `usedMemory`, and how it stood for each. */
export const memoryUses = sqliteTable(
  "memory_uses",
  {
    itemSeq: integer("item_seq").notNull(),
    decisionId: text("decision_id").notNull(),
    standing: text("standing").$type<Standing>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.itemSeq, table.decisionId] })],
);

/** A vector for each trade that has words. Outside the log: a missing row is made again while an endpoint is configured. */
export const tradeEmbeddings = sqliteTable("trade_embeddings", {
  /** The `key` in `trades`, which a rebuild of that view keeps. */
  tradeKey: integer("trade_key").primaryKey(),
  /** Only vectors of one space and length can be compared. */
  space: text("space").notNull(),
  dimensions: integer("dimensions").notNull(),
  vector: blob("vector").notNull(),
});
