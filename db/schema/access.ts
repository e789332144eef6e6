import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Role } from "@/lib/core/actor";

const stamps = {
  createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
};

/** People who sign in to the console. This table and the next three have the shape that better-auth expects. */
export const users = sqliteTable("users", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  email: text("email").notNull().unique(),
  emailVerified: integer("email_verified", { mode: "boolean" }).notNull().default(false),
  image: text("image"),
  role: text("role").$type<Exclude<Role, "agent" | "feed">>().notNull(),
  /** A JSON list of the trading accounts within reach; null for all. */
  accounts: text("accounts"),
  disabled: integer("disabled", { mode: "boolean" }).notNull().default(false),
  ...stamps,
});

export const sessions = sqliteTable(
  "sessions",
  {
    id: text("id").primaryKey(),
    userId: text("user_id")
      .notNull()
      .references(() => users.id, { onDelete: "cascade" }),
    token: text("token").notNull().unique(),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
    ...stamps,
  },
  (table) => [index("sessions_user").on(table.userId)],
);

/** A user's ways to sign in. better-auth calls these accounts; here that word means a trading account. */
export const credentials = sqliteTable(
  "credentials",
  {
    id: text("id").primaryKey(),
    userId: text("user_id")
      .notNull()
      .references(() => users.id, { onDelete: "cascade" }),
    providerId: text("provider_id").notNull(),
    accountId: text("subject").notNull(),
    password: text("password_hash"),
    accessToken: text("access_token"),
    refreshToken: text("refresh_token"),
    idToken: text("id_token"),
    accessTokenExpiresAt: integer("access_token_expires_at", { mode: "timestamp_ms" }),
    refreshTokenExpiresAt: integer("refresh_token_expires_at", { mode: "timestamp_ms" }),
    scope: text("scope"),
    ...stamps,
  },
  (table) => [index("credentials_user").on(table.userId)],
);

export const verifications = sqliteTable("verifications", {
  id: text("id").primaryKey(),
  identifier: text("identifier").notNull(),
  value: text("value").notNull(),
  expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
  ...stamps,
});

/** The links that can create the first user, one for each start of a server. */
export const setupTokens = sqliteTable("setup_tokens", {
  hash: text("hash").primaryKey(),
  expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
});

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
    /** Its quota; null for the default. */
    dailyBytes: integer("daily_bytes"),
  },
  // A replacement may take the name of the key that it replaces.
  (table) => [uniqueIndex("api_keys_live_name").on(table.name).where(sql`revoked_at IS NULL`)],
);

/** The bytes that a key, or the local agents together, added to the database in a UTC day. */
export const quotaUsage = sqliteTable(
  "quota_usage",
  {
    quotaId: text("quota_id").notNull(),
    day: text("day").notNull(),
    bytes: integer("bytes").notNull(),
    lastAt: text("last_at").notNull(),
    /** Whether the day's `quota.exceeded` is in the log. */
    noticed: integer("noticed", { mode: "boolean" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.quotaId, table.day] })],
);

/** A user's bookmarks in the explorer. They decide nothing, so they are not in the log. `search` is a URL's query. */
export const savedViews = sqliteTable(
  "saved_views",
  {
    owner: text("owner").notNull(),
    name: text("name").notNull(),
    search: text("search").notNull(),
  },
  (table) => [primaryKey({ columns: [table.owner, table.name] })],
);
