import { sql } from "drizzle-orm";
import { sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Role } from "@/lib/core/actor";

/** API keys. `hash` is the SHA-256 of the secret; `accounts` is a JSON list, or null for all. */
export const apiKeys = sqliteTable(
  "api_keys",
  {
    id: text("id").primaryKey(),
    hash: text("hash").notNull().unique(),
    name: text("name").notNull(),
    role: text("role").$type<Exclude<Role, "admin" | "reviewer">>().notNull(),
    accounts: text("accounts"),
    addedAt: text("added_at").notNull(),
    revokedAt: text("revoked_at"),
  },
  // A replacement may take the name of the key that it replaces.
  (table) => [uniqueIndex("api_keys_live_name").on(table.name).where(sql`revoked_at IS NULL`)],
);
