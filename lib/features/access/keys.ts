import { randomBytes } from "node:crypto";
import { and, desc, eq, isNull, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { build, type Database, type Reader } from "@/db/database";
import { prepared } from "@/db/filters";
import { apiKeys } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";
import { accountIdSchema } from "@/lib/core/names";
import { iso } from "@/lib/core/time";
import { type AuthWriter, isCommitted, requireRow } from "./precondition";
import { accountsOf, covers, existingAccounts } from "./reach";

export const KEY_ROLES = ["agent", "operator", "analyst", "feed"] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export const newKeySchema = z
  .strictObject({
    role: z.enum(KEY_ROLES),
    // With no space and no @, a key cannot pass for the command line or a user in the record.
    name: z
      .string()
      .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, "expected at most 64 letters, digits, dots, dashes or underscores")
      .optional(),
    accounts: z.array(accountIdSchema).min(1, "choose at least one account").max(1000).optional(),
  })
  .refine(({ role, accounts }) => role !== "agent" || accounts !== undefined, {
    path: ["accounts"],
    error: "an agent key needs at least one account",
  });
type NewKey = z.output<typeof newKeySchema>;

/** `accounts` is null for all. */
export type ApiKey = ReturnType<typeof keyOf>;

const SECRET_BYTES = 32;
const ID_BYTES = 6;

const selectKeys = (db: Reader, where?: SQL) => db.orm.select().from(apiKeys).where(where);
const isLive = isNull(apiKeys.revokedAt);
const liveKeyByHash = prepared((db) => selectKeys(db, and(eq(apiKeys.hash, sql.placeholder("hash")), isLive)));

function keyOf({ id, name, role, accounts, addedAt, revokedAt }: typeof apiKeys.$inferSelect) {
  return { id, name, role, accounts: accountsOf(accounts), addedAt, revokedAt };
}

/**
 * Read afresh at each request, so that a revocation holds at once in every process.
 * A secret of 256 random bits needs no slow hash.
 */
export async function findLiveKey(db: Database, secret: string): Promise<ApiKey | null> {
  const row = await liveKeyByHash(db).get({ hash: sha256(secret) });
  return row ? keyOf(row) : null;
}

export async function listKeys(db: Database, actor: Actor): Promise<ApiKey[]> {
  authorize(actor, "administer");
  return (await selectKeys(db).orderBy(sql`rowid`)).map(keyOf).filter((key) => covers(actor, key.accounts));
}

/** Revoked keys keep their numbers, so that a new agent does not inherit an old one's decisions. */
async function unusedName(db: Database, role: KeyRole): Promise<string> {
  const taken = new Set((await selectKeys(db)).map(({ name }) => name));
  let number = 1;
  while (taken.has(`${role}-${number}`)) number += 1;
  return `${role}-${number}`;
}

const isNameTaken = async (db: Database, name: string): Promise<boolean> =>
  (await db.orm.$count(apiKeys, and(eq(apiKeys.name, name), isLive))) > 0;

/** The result's `key` is the secret. Only its hash is kept. */
export async function addKey(writer: AuthWriter, actor: Actor, request: NewKey): Promise<ApiKey & { key: string }> {
  authorize(actor, "administer");
  const { store, clock } = writer;
  const { role } = request;
  if (!covers(actor, request.accounts ?? null))
    throw refusal("forbidden", "accounts: you can give a key only the accounts that you have access to.");
  // Quotes are shared, so a feed key moves prices in every account.
  if (role === "feed" && actor.accounts) throw refusal("forbidden", "role: only an admin of all accounts can make a feed key.");
  const accounts = await existingAccounts(store, request.accounts);

  const name = request.name ?? (await unusedName(store.db, role));
  if (request.name && (await isNameTaken(store.db, name))) {
    throw refusal("already_exists", `name: a key is already named "${name}". Revoke it first, or choose another name.`);
  }

  const id = `key_${randomBytes(ID_BYTES).toString("hex")}`;
  const key = `cs_${randomBytes(SECRET_BYTES).toString("hex")}`;
  const addedAt = iso(clock.nowMs());
  const row = build
    .insert(apiKeys)
    .values({ id, hash: sha256(key), name, role, accounts: accounts && JSON.stringify(accounts), addedAt });
  try {
    await store.append([newEvent("key.added", addedAt, { keyId: id, name, role, accounts, by: actor.name })], [row]);
  } catch (error) {
    // Another writer took the name first: start again, to pick the next one or to say so.
    if (await isNameTaken(store.db, name)) return addKey(writer, actor, request);
    throw error;
  }
  return { key, id, name, role, accounts, addedAt, revokedAt: null };
}

/** Revoking a revoked key changes nothing. */
export async function revokeKey({ store, clock }: AuthWriter, actor: Actor, nameOrId: string): Promise<ApiKey> {
  authorize(actor, "administer");
  const named = or(eq(apiKeys.id, nameOrId), eq(apiKeys.name, nameOrId));
  const [found] = (await selectKeys(store.db, named).orderBy(desc(isLive), desc(sql`rowid`))).map(keyOf);
  // The text is not repeated, since it may be a secret pasted by mistake.
  if (!found || !covers(actor, found.accounts)) throw refusal("not_found", "No key has that name or id.");
  if (found.revokedAt) return found;

  const revokedAt = iso(clock.nowMs());
  const commit = store.append(
    [newEvent("key.revoked", revokedAt, { keyId: found.id, name: found.name, by: actor.name })],
    [
      requireRow(selectKeys(store.db, and(eq(apiKeys.id, found.id), isLive))),
      build.update(apiKeys).set({ revokedAt }).where(eq(apiKeys.id, found.id)),
    ],
  );
  return (await isCommitted(commit)) ? { ...found, revokedAt } : revokeKey({ store, clock }, actor, found.id);
}
