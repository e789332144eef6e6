import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { users } from "./auth";

/** The one link with which a user may choose a password. `hash` is the SHA-256 of its token. */
export const passwordLinks = sqliteTable("password_links", {
  userId: text("user_id")
    .primaryKey()
    .references(() => users.id, { onDelete: "cascade" }),
  hash: text("hash").notNull().unique(),
  expiresAt: integer("expires_at").notNull(),
});

/** Recent tries of a password that have not succeeded. The email is hashed, since people type passwords there by mistake. */
export const signInAttempts = sqliteTable(
  "sign_in_attempts",
  {
    emailHash: text("email_hash").notNull(),
    client: text("client").notNull(),
    at: integer("at").notNull(),
  },
  (table) => [
    index("sign_in_attempts_email").on(table.emailHash),
    index("sign_in_attempts_client").on(table.client),
    index("sign_in_attempts_at").on(table.at),
  ],
);

/** Always empty. A commit inserts a null here to fail itself when its precondition no longer holds. */
export const preconditions = sqliteTable("preconditions", { holds: integer("holds").notNull() });
