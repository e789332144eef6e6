import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Each change of an account's cash that no fill made. It can be rebuilt from the log. */
export const cashMoves = sqliteTable(
  "cash_moves",
  {
    seq: integer("seq").primaryKey(),
    account: text("account").notNull(),
    at: text("at").notNull(),
    kind: text("kind").$type<"charge" | "transfer" | "unexplained">().notNull(),
    amount: text("amount").notNull(),
    symbol: text("symbol"),
    label: text("label"),
    /** Whether a charge is part of a trade's net. */
    inTrade: integer("in_trade", { mode: "boolean" }).notNull().default(false),

    // The rest is for an unexplained change.
    changeId: integer("change_id"),
    /** What the venue has neither explained nor taken back. */
    rest: text("rest"),
    takenAs: text("taken_as").$type<"loss" | "transfer">(),
    /** What the latest part to leave `rest` turned out to be. */
    rebookedAs: text("rebooked_as").$type<"charge" | "transfer" | "cancelled">(),
    markedBy: text("marked_by"),
    note: text("note"),
  },
  (table) => [
    index("cash_moves_account").on(table.account),
    index("cash_moves_change").on(table.account, table.changeId).where(sql`change_id IS NOT NULL`),
  ],
);
