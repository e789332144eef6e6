import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { DecimalText } from "@/lib/core/decimal";
import type { ActivityKind, ActivityType } from "@/lib/core/messages/activity";
import type { Leg } from "@/lib/core/order";
import type { ReasonCode } from "@/lib/core/rules";
import type { BreakKind } from "@/lib/core/state/account-state";
import type { LatchCode } from "@/lib/core/state/unexplained-cash";
import type { CashMove, Fill } from "@/lib/core/venue-read";
import type { HaltLevel } from "@/lib/core/world/world";

// Every table here can be rebuilt from the log.

/** With `history`, a figure that was taken from the venue already held it, so booking it moved nothing. */
export interface FillFacts extends Pick<Fill, "id" | "side" | "qty" | "price" | "fee" | "feeInAsset" | "feeIn" | "feeEstimated"> {
  history?: true;
  /** The trade that it closed. */
  trade?: { id: string; net: DecimalText; feeEstimated?: true };
}

export interface CashFacts extends Pick<CashMove, "amount" | "qty" | "label"> {
  history?: true;
}

type Facts<Type extends ActivityType, Shape> = { type: Type; facts: Shape };

export type FillType = "order_fill" | "target" | "outside_fill" | "stop" | "liquidation" | "protective_leg";

/** Each type of row, with the few figures that it is told by. */
export type TimelineFacts =
  | Facts<FillType, FillFacts>
  | Facts<"charge" | "transfer", CashFacts>
  | Facts<"unexplained_cash", { amount: DecimalText; takenAs: "loss" | "transfer" }>
  | Facts<"cash_rebooked", { amount: DecimalText; as: CashMove["kind"] | "cancelled"; endsBreaks?: true }>
  | Facts<"split", { ratio: DecimalText; history?: true }>
  | Facts<"latched", { code: LatchCode; loss: DecimalText; limit: DecimalText }>
  | Facts<"reopened", { code: LatchCode }>
  | Facts<"closing_began", { code: LatchCode; group?: string }>
  | Facts<"closing_finished", { code?: never }>
  | Facts<"margin_called" | "margin_eased", { equity: DecimalText; maintenance: DecimalText }>
  | Facts<"break_recorded", { kind: BreakKind; ours: string | null; theirs: string | null }>
  | Facts<"break_acknowledged", { breakSeq: number }>
  | Facts<"halted", { level: HaltLevel }>
  | Facts<"resumed", { resetsPeak: boolean }>
  | Facts<"first_approval" | "approved" | "declined" | "expired" | "void" | "withdrawn", { second?: true; codes?: ReasonCode[] }>
  | Facts<"mandate_set", { version: number }>
  | Facts<"group_set", { version: number; currency: string }>;

/** What happened, apart from decisions, which have their own table. A row is an account's or a group's, never both. */
export const timeline = sqliteTable(
  "timeline",
  {
    seq: integer("seq").primaryKey(),
    /** The venue's time where it gave one, and otherwise the gate's. */
    at: text("at").notNull(),
    account: text("account"),
    group: text("group_name"),
    kind: text("kind").$type<ActivityKind>().notNull(),
    type: text("type").$type<TimelineFacts["type"]>().notNull(),
    symbol: text("symbol"),
    decisionId: text("decision_id"),
    author: text("author"),
    note: text("note"),
    facts: text("facts", { mode: "json" }).$type<TimelineFacts["facts"]>().notNull(),
  },
  (table) => [
    index("timeline_account").on(table.account, table.kind, table.at),
    index("timeline_group").on(table.group, table.kind, table.at).where(sql`group_name IS NOT NULL`),
  ],
);

export type TimelineRow = Omit<typeof timeline.$inferSelect, "type" | "facts"> & TimelineFacts;

/** Each stay of an account in a group, by the `group.set` events that began and ended it. */
export const memberships = sqliteTable(
  "memberships",
  {
    group: text("group_name").notNull(),
    account: text("account").notNull(),
    joinedSeq: integer("joined_seq").notNull(),
    joinedAt: text("joined_at").notNull(),
    leftSeq: integer("left_seq"),
    leftAt: text("left_at"),
  },
  (table) => [
    primaryKey({ columns: [table.group, table.account, table.joinedSeq] }),
    index("memberships_account").on(table.account),
  ],
);

/** Every price at which a leg of ours has stood. A fill names only its leg's parent, and the nearest price says which leg it was. */
export const legPrices = sqliteTable(
  "leg_prices",
  {
    account: text("account").notNull(),
    symbol: text("symbol").notNull(),
    parent: text("parent").notNull(),
    leg: text("leg").$type<Leg["kind"]>().notNull(),
    /** Only ever compared for nearness. */
    price: real("price").notNull(),
  },
  (table) => [primaryKey({ columns: [table.account, table.symbol, table.parent, table.leg, table.price] })],
);
