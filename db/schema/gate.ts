import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Action, Side } from "@/lib/core/action";
import type { HoldStatus } from "@/lib/core/messages/decisions";
import type { EvidenceLevel } from "@/lib/core/names";
import type { OrderRole, OrderStatus } from "@/lib/core/order";
import type { ReasonCode } from "@/lib/core/rules";
import type { AccountState, BreakKind } from "@/lib/core/state/account-state";
import type { Verdict } from "@/lib/core/verdict";

// Every table here can be rebuilt from the log.

/** `state` holds the mandate, ledger, holding entries, open orders and latches. */
export const accounts = sqliteTable("accounts", {
  id: text("id").primaryKey(),
  evidence: text("evidence").$type<EvidenceLevel>().notNull(),
  version: integer("version").notNull(),
  state: text("state", { mode: "json" }).$type<AccountState>().notNull(),
});

export const mandates = sqliteTable(
  "mandates",
  {
    account: text("account").notNull(),
    version: integer("version").notNull(),
    seq: integer("seq").notNull(),
    at: text("at").notNull(),
    author: text("author").notNull(),
    hash: text("hash").notNull(),
    note: text("note"),
  },
  (table) => [primaryKey({ columns: [table.account, table.version] })],
);

export const snapshots = sqliteTable("snapshots", {
  id: text("id").primaryKey(),
  account: text("account").notNull(),
  seq: integer("seq").notNull(),
});

/** One narrow row per decision. `seq` is that of its `decision.proposed` event, and `at` the decision's own time. */
export const decisions = sqliteTable(
  "decisions",
  {
    seq: integer("seq").primaryKey(),
    id: text("id").notNull().unique(),
    at: text("at").notNull(),
    account: text("account").notNull(),
    evidence: text("evidence").$type<EvidenceLevel>().notNull(),
    kind: text("kind").$type<"proposal" | "evaluation">().notNull(),
    requestId: text("request_id").notNull(),
    agent: text("agent").notNull(),
    strategy: text("strategy"),
    model: text("model"),
    actionType: text("action_type").$type<Action["type"]>().notNull(),
    symbol: text("symbol"),
    side: text("side").$type<Side>(),
    /** As asked; for a close or a notional, as policy sized it. */
    qty: text("qty"),
    mandateVersion: integer("mandate_version").notNull(),
    verdict: text("verdict").$type<Verdict>().notNull(),
    codes: text("codes", { mode: "json" }).$type<ReasonCode[]>().notNull(),
    flags: text("flags", { mode: "json" }).$type<string[]>().notNull(),
    summary: text("summary").notNull(),
    orderStatus: text("order_status").$type<OrderStatus>(),
    holdStatus: text("hold_status").$type<HoldStatus>(),
    reviewed: integer("reviewed", { mode: "boolean" }).notNull().default(false),
  },
  (table) => [
    index("decisions_account").on(table.account),
    index("decisions_at").on(table.at),
    index("decisions_account_at").on(table.account, table.at),
    index("decisions_agent").on(table.agent),
    index("decisions_model").on(table.model).where(sql`model IS NOT NULL`),
    index("decisions_strategy").on(table.strategy).where(sql`strategy IS NOT NULL`),
    index("decisions_symbol").on(table.symbol).where(sql`symbol IS NOT NULL`),
    // Zero until the verdict of the same commit, so the entry is written once.
    index("decisions_mandate_version").on(table.mandateVersion).where(sql`mandate_version > 0`),
    index("decisions_evidence").on(table.evidence),
    index("decisions_verdict").on(table.verdict),
    index("decisions_waiting").on(table.holdStatus).where(sql`hold_status = 'waiting'`),
  ],
);

/** A decision's summary. Every list of decisions shows this row or a part of it. */
export type DecisionRow = typeof decisions.$inferSelect;

/** Our orders. The status is null for one that was only judged, which still counts toward later limits. */
export const orders = sqliteTable(
  "orders",
  {
    decisionId: text("decision_id").primaryKey(),
    seq: integer("seq").notNull(),
    account: text("account").notNull(),
    sentAt: text("sent_at").notNull(),
    symbol: text("symbol").notNull(),
    side: text("side").$type<Side>().notNull(),
    role: text("role").$type<OrderRole>().notNull(),
    qty: text("qty").notNull(),
    askedSize: text("asked_size").notNull(),
    /** Limit, stop and target, joined, to compare orders by. */
    prices: text("prices").notNull(),
    notional: text("notional"),
    approved: integer("approved", { mode: "boolean" }).notNull(),
    approvedTwice: integer("approved_twice", { mode: "boolean" }).notNull().default(false),
    status: text("status").$type<OrderStatus>(),
  },
  (table) => [
    // Between them, these count an account's entries without reading a row.
    index("orders_recent").on(table.account, table.sentAt, table.role),
    index("orders_failed").on(table.account, table.sentAt).where(sql`status IN ('refused', 'not_placed')`),
  ],
);

/** Orders of ours that a venue has filled and the log has no decision for, as after a restore. */
export const unrecordedOrders = sqliteTable("unrecorded_orders", {
  decisionId: text("decision_id").primaryKey(),
  seq: integer("seq").notNull(),
});

/** Fills and splits by the venue's id: this is what makes a redelivery count once. */
export const activities = sqliteTable(
  "activities",
  {
    account: text("account").notNull(),
    id: text("id").notNull(),
    seq: integer("seq").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.id] })],
);

/** Flat-to-flat trades in the gate's ledger. `size` is peak position × mean entry price. */
export const closedTrades = sqliteTable(
  "closed_trades",
  {
    seq: integer("seq").primaryKey(),
    account: text("account").notNull(),
    symbol: text("symbol").notNull(),
    closedAt: text("closed_at").notNull(),
    size: text("size").notNull(),
    net: text("net").notNull(),
  },
  (table) => [index("closed_trades_account").on(table.account)],
);

export const breaks = sqliteTable(
  "breaks",
  {
    seq: integer("seq").primaryKey(),
    account: text("account").notNull(),
    at: text("at").notNull(),
    kind: text("kind").$type<BreakKind>().notNull(),
    symbol: text("symbol").notNull(),
    decisionId: text("decision_id"),
    /** A quantity or status; for a ghost, when its holding entry began. */
    ours: text("ours"),
    theirs: text("theirs"),
    status: text("status").$type<"open" | "acknowledged">().notNull(),
    acknowledgedBy: text("acknowledged_by"),
    acknowledgedAt: text("acknowledged_at"),
    note: text("note"),
  },
  (table) => [index("breaks_account").on(table.account), index("breaks_open").on(table.account).where(sql`status = 'open'`)],
);

/** One row per call through a proxy that was forwarded or refused. */
export const shownCalls = sqliteTable(
  "shown_calls",
  {
    seq: integer("seq").primaryKey(),
    account: text("account").notNull(),
    agent: text("agent").notNull(),
  },
  (table) => [index("shown_calls_agent").on(table.account, table.agent)],
);

/** The latest value that each agent was shown of `cash`, `positions` and each `quotes.SYMBOL`. */
export const shownValues = sqliteTable(
  "shown_values",
  {
    account: text("account").notNull(),
    agent: text("agent").notNull(),
    subject: text("subject").notNull(),
    seq: integer("seq").notNull(),
    at: text("at").notNull(),
    value: text("value").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.agent, table.subject] })],
);
