import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Which server does each kind of background work. Outside the log: a lease only saves doing the work twice. */
export const leases = sqliteTable("leases", {
  name: text("name").primaryKey(),
  holder: text("holder").notNull(),
  standIn: integer("stand_in", { mode: "boolean" }).notNull(),
  expiresAtMs: integer("expires_at_ms").notNull(),
});

/** Unbroken runs of background passes. Between two of them, nothing was watching the accounts. */
export const watches = sqliteTable("watches", {
  id: integer("id").primaryKey(),
  firstPassAt: text("first_pass_at").notNull(),
  lastPassAt: text("last_pass_at").notNull(),
});

/** When a pass last reached every account, and when a heartbeat last tried a write. */
export const lifeSigns = sqliteTable("life_signs", {
  name: text("name").$type<"whole pass" | "write">().primaryKey(),
  at: text("at").notNull(),
});
