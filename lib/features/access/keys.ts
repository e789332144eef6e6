import { randomBytes } from "node:crypto";
import { and, desc, eq, isNull, not, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { build, type Database, type Reader } from "@/db/database";
import { prepared } from "@/db/filters";
import { apiKeys } from "@/db/schema";
import { readUsage } from "@/db/usage";
import { type Actor, authorize } from "@/lib/core/actor";
import { BYTE_UNITS, GIB, KIB } from "@/lib/core/bytes";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";
import { accountIdSchema } from "@/lib/core/names";
import { iso } from "@/lib/core/time";
import { type AuthWriter, isCommitted, requireRow } from "./precondition";
import { accountsOf, covers, existingAccounts } from "./reach";

export const KEY_ROLES = ["agent", "operator", "analyst", "feed"] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export const DEFAULT_DAILY_BYTES = GIB;

const SIZE_HINT = "expected a size from 1KiB to 1024TiB, such as 500MiB or 2GiB";
const SIZE = /^(\d+(?:\.\d+)?) ?([KMGT]iB)?$/i;

function bytesOf(size: string): number {
  const [, amount, unit] = SIZE.exec(size.trim()) ?? [];
  const multiple = Object.entries(BYTE_UNITS).find(([name]) => name.toLowerCase() === unit?.toLowerCase())?.[1] ?? 1;
  return Math.round(Number(amount) * multiple);
}

/** A size as a person writes it, or a number of bytes. */
const quotaSchema = z
  .string()
  .transform(bytesOf)
  .pipe(
    z
      .number({ error: SIZE_HINT })
      .min(KIB, SIZE_HINT)
      .max(1024 * BYTE_UNITS.TiB, SIZE_HINT),
  );
const NO_FEED_QUOTA = "a feed key has no quota";

export const keyQuotaSchema = z.strictObject({ key: z.string().max(100), quota: quotaSchema });

export const newKeySchema = z
  .strictObject({
    role: z.enum(KEY_ROLES),
    // With no space and no @, a key cannot pass for the command line or a user in the record.
    name: z
      .string()
      .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, "expected at most 64 letters, digits, dots, dashes or underscores")
      .optional(),
    accounts: z.array(accountIdSchema).min(1, "choose at least one account").max(1000).optional(),
    quota: quotaSchema.optional(),
  })
  .refine(({ role, quota }) => role !== "feed" || quota === undefined, { path: ["quota"], error: NO_FEED_QUOTA })
  .refine(({ role, accounts }) => role !== "agent" || accounts !== undefined, {
    path: ["accounts"],
    error: "an agent key needs at least one account",
  });
type NewKey = z.output<typeof newKeySchema>;

/** `accounts` is null for all. `dailyBytes` is its quota, and null for a feed's key. */
export type ApiKey = ReturnType<typeof keyOf>;

const SECRET_BYTES = 32;
const ID_BYTES = 6;

const selectKeys = (db: Reader, where?: SQL) => db.orm.select().from(apiKeys).where(where);
const isLive = isNull(apiKeys.revokedAt);
const liveKeyByHash = prepared((db) => selectKeys(db, and(eq(apiKeys.hash, sql.placeholder("hash")), isLive)));
const revokedKeyByHash = prepared((db) => selectKeys(db, and(eq(apiKeys.hash, sql.placeholder("hash")), not(isLive))));

function keyOf({ id, name, role, accounts, addedAt, revokedAt, dailyBytes }: typeof apiKeys.$inferSelect) {
  const quota = role === "feed" ? null : (dailyBytes ?? DEFAULT_DAILY_BYTES);
  return { id, name, role, accounts: accountsOf(accounts), addedAt, revokedAt, dailyBytes: quota };
}

/**
 * Read afresh at each request, so that a revocation holds at once in every process.
 * A secret of 256 random bits needs no slow hash.
 */
export async function findLiveKey(db: Database, secret: string): Promise<ApiKey | null> {
  const row = await liveKeyByHash(db).get({ hash: sha256(secret) });
  return row ? keyOf(row) : null;
}

export const isRevokedKey = async (db: Database, secret: string): Promise<boolean> =>
  (await revokedKeyByHash(db).get({ hash: sha256(secret) })) !== undefined;

export async function listKeys(db: Database, actor: Actor): Promise<ApiKey[]> {
  authorize(actor, "administer");
  return (await selectKeys(db).orderBy(sql`rowid`)).map(keyOf).filter((key) => covers(actor, key.accounts));
}

export type KeyWithUsage = ApiKey & { bytesToday: number };

export async function listKeysWithUsage({ store, clock }: AuthWriter, actor: Actor): Promise<KeyWithUsage[]> {
  const now = iso(clock.nowMs());
  const keys = await listKeys(store.db, actor);
  return Promise.all(keys.map(async (key) => ({ ...key, bytesToday: (await readUsage(store.db, key.id, now))?.bytes ?? 0 })));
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
  const row = {
    id,
    hash: sha256(key),
    name,
    role,
    accounts: accounts && JSON.stringify(accounts),
    addedAt,
    revokedAt: null,
    dailyBytes: request.quota ?? null,
  };
  const added = newEvent("key.added", addedAt, { keyId: id, name, role, accounts, dailyBytes: request.quota, by: actor.name });
  try {
    await store.append([added], [build.insert(apiKeys).values(row)]);
  } catch (error) {
    // Another writer took the name first: start again, to pick the next one or to say so.
    if (await isNameTaken(store.db, name)) return addKey(writer, actor, request);
    throw error;
  }
  return { key, ...keyOf(row) };
}

async function keyToAdminister(db: Database, actor: Actor, nameOrId: string): Promise<ApiKey> {
  authorize(actor, "administer");
  const named = or(eq(apiKeys.id, nameOrId), eq(apiKeys.name, nameOrId));
  const [found] = (await selectKeys(db, named).orderBy(desc(isLive), desc(sql`rowid`))).map(keyOf);
  // The text is not repeated, since it may be a secret pasted by mistake.
  if (!found || !covers(actor, found.accounts)) throw refusal("not_found", "No key has that name or id.");
  return found;
}

/** It holds from the key's next request, in every process. What the key has stored today still counts. */
export async function setKeyQuota(
  { store, clock }: AuthWriter,
  actor: Actor,
  { key, quota }: z.output<typeof keyQuotaSchema>,
): Promise<ApiKey> {
  const found = await keyToAdminister(store.db, actor, key);
  if (found.revokedAt) throw refusal("invalid_input", `key: ${found.name} is revoked.`);
  if (found.dailyBytes === null) throw refusal("invalid_input", `quota: ${NO_FEED_QUOTA}.`);
  await store.append(
    [newEvent("quota.set", iso(clock.nowMs()), { keyId: found.id, name: found.name, dailyBytes: quota, by: actor.name })],
    [build.update(apiKeys).set({ dailyBytes: quota }).where(eq(apiKeys.id, found.id))],
  );
  return { ...found, dailyBytes: quota };
}

/** Revoking a revoked key changes nothing. */
export async function revokeKey({ store, clock }: AuthWriter, actor: Actor, nameOrId: string): Promise<ApiKey> {
  const found = await keyToAdminister(store.db, actor, nameOrId);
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
