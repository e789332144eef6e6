import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { TradeOrigin } from "@/lib/core/trade";

// Every table here but the sync cursors can be rebuilt from the log.

/** Finished imports. `seq` is that of the `history.imported` event. */
export const historyImports = sqliteTable(
  "history_imports",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    account: text("account").notNull(),
  },
  (table) => [index("history_imports_account").on(table.account)],
);

/** The `history.chunk` events that hold more than trades. */
export const historyChunks = sqliteTable(
  "history_chunks",
  {
    seq: integer("seq").primaryKey(),
    importId: text("import_id").notNull(),
  },
  (table) => [index("history_chunks_import").on(table.importId)],
);

/** Every statement about a closed trade, finished import or not. Read it through lib/features/history/trades/trade-store.ts. */
export const trades = sqliteTable(
  "trades",
  {
    /** Made of `seq` and the trade's place in that event. */
    key: integer("key").primaryKey(),
    seq: integer("seq").notNull(),
    importId: text("import_id"),
    account: text("account").notNull(),
    id: text("id").notNull(),
    origin: text("origin").$type<TradeOrigin>().notNull(),
    symbol: text("symbol"),
    strategy: text("strategy"),
    currency: text("currency"),
    closedAt: text("closed_at"),
    loss: integer("loss"),
    decisionId: text("decision_id"),
    /** Of the order that opened it at the gate. */
    stop: text("stop"),
    /** The RoundTrip. Null takes an earlier row back. */
    body: text("body"),
  },
  (table) => [
    index("trades_id").on(table.account, table.id),
    index("trades_closed").on(table.account, table.closedAt),
    index("trades_symbol").on(table.account, table.symbol, table.closedAt),
    // An allowed order asks for the newest losses, and must not walk past every win to find them.
    index("trades_losses").on(table.account, table.symbol, table.loss, table.closedAt),
  ],
);

/** What opened the latest position in each symbol at the gate. */
export const tradeOpenings = sqliteTable(
  "trade_openings",
  {
    account: text("account").notNull(),
    symbol: text("symbol").notNull(),
    at: text("at").notNull(),
    decisionId: text("decision_id"),
    stop: text("stop"),
  },
  (table) => [primaryKey({ columns: [table.account, table.symbol] })],
);

/** How far each account's sync has read. Outside the log: without its row, a sync reads everything again and adds nothing twice. */
export const syncCursors = sqliteTable("sync_cursors", {
  account: text("account").primaryKey(),
  venue: text("venue").notNull(),
  owner: text("owner").notNull(),
  cursor: text("cursor").notNull(),
});
