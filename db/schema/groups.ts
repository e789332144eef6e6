import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { CashSeen } from "@/lib/core/events/groups";
import type { GroupTotals } from "@/lib/core/groups/totals";
import type { GroupLimits } from "@/lib/core/rules/group-limits";
import type { Halt } from "@/lib/core/state/account-state";
import type { GroupBook } from "@/lib/core/state/group-state";

// The first four can be rebuilt from the log.

/** Each row is a `GroupState`. */
export const groups = sqliteTable("groups", {
  name: text("name").primaryKey(),
  revision: integer("revision").notNull(),
  version: integer("version").notNull(),
  limits: text("limits", { mode: "json" }).$type<GroupLimits>().notNull(),
  size: integer("size").notNull(),
  currency: text("currency").notNull(),
  halt: text("halt", { mode: "json" }).$type<Halt>(),
  book: text("book", { mode: "json" }).$type<GroupBook>().notNull(),
  dailyLossUntil: text("daily_loss_until"),
  drawdownLatched: integer("drawdown_latched", { mode: "boolean" }).notNull().default(false),
  certainLossSeq: integer("certain_loss_seq"),
});

export const groupMembers = sqliteTable(
  "group_members",
  { group: text("group_name").notNull(), account: text("account").notNull() },
  (table) => [primaryKey({ columns: [table.group, table.account] }), index("group_members_account").on(table.account)],
);

export const groupVersions = sqliteTable(
  "group_versions",
  {
    group: text("group_name").notNull(),
    version: integer("version").notNull(),
    seq: integer("seq").notNull(),
    at: text("at").notNull(),
    author: text("author").notNull(),
    note: text("note"),
    accounts: text("accounts", { mode: "json" }).$type<string[]>().notNull(),
    limits: text("limits", { mode: "json" }).$type<GroupLimits>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.group, table.version] })],
);

/** Apart from `groups`, because it can grow with the members, and no decision reads it. */
export const groupCashSeen = sqliteTable("group_cash_seen", {
  group: text("group_name").primaryKey(),
  seen: text("seen", { mode: "json" }).$type<CashSeen>().notNull(),
});

/** The sums over each group's members, which the writer keeps in every member's commit. A missing row is counted afresh. */
export const groupTotals = sqliteTable("group_totals", {
  group: text("group_name").primaryKey(),
  totals: text("totals", { mode: "json" }).$type<GroupTotals>().notNull(),
});

/** Each member's last fresh, reconciled read, or empty times. Outside the log, since a read that changes nothing appends nothing. */
export const memberReads = sqliteTable(
  "member_reads",
  {
    account: text("account").notNull(),
    group: text("group_name").notNull(),
    readAt: text("read_at").notNull(),
    freshUntil: text("fresh_until").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.account, table.group] }),
    index("member_reads_fresh").on(table.group, table.freshUntil),
    index("member_reads_at").on(table.group, table.readAt),
  ],
);
