import { createHash, randomBytes, randomUUID } from "node:crypto";
import { hashPassword } from "better-auth/crypto";
import { z } from "zod";
import type { Database } from "@/db/database";
import { parseInput, type Refusal, refusal } from "@/lib/core/errors";
import { type Clock, DAY_MS } from "@/lib/core/time";
import { Email, NewPassword } from "./credentials";

const FirstUser = z.object({ token: z.string().max(200), email: Email, password: NewPassword });
const OPEN_TOKEN = "FROM setup_tokens WHERE hash = ? AND expires_at > ? AND NOT EXISTS (SELECT 1 FROM users)";

const hashOfToken = (token: string): string => createHash("sha256").update(token).digest("hex");
const spentLink = (): Refusal => refusal("forbidden", "This set-up link has been used, has expired or is incomplete.");

export async function hasUsers(db: Database): Promise<boolean> {
  return (await db.get("SELECT 1 FROM users LIMIT 1")) !== undefined;
}

/** A token that can create the first user for a day, or null if there is a user. Only its hash is stored. */
export async function issueSetupToken(db: Database, clock: Clock): Promise<string | null> {
  if (await hasUsers(db)) return null;
  const token = randomBytes(24).toString("hex");
  await db.commit([
    { sql: "DELETE FROM setup_tokens WHERE expires_at <= ?", args: [clock.nowMs()] },
    { sql: "INSERT INTO setup_tokens (hash, expires_at) VALUES (?, ?)", args: [hashOfToken(token), clock.nowMs() + DAY_MS] },
  ]);
  return token;
}

export async function isSetupTokenOpen(db: Database, clock: Clock, token: string): Promise<boolean> {
  return (await db.get(`SELECT 1 ${OPEN_TOKEN}`, [hashOfToken(token), clock.nowMs()])) !== undefined;
}

/** Creates the administrator. The insert checks the token itself, so of several attempts at once only one makes a user. */
export async function createFirstUser(db: Database, clock: Clock, input: unknown): Promise<void> {
  const { token, email, password } = parseInput(FirstUser, input);
  if (!(await isSetupTokenOpen(db, clock, token))) throw spentLink();
  const passwordHash = await hashPassword(password);
  const id = randomUUID();
  const nowMs = clock.nowMs();
  await db.commit([
    {
      sql: `INSERT INTO users (id, name, email, role, created_at, updated_at) SELECT ?, ?, ?, 'admin', ?, ? ${OPEN_TOKEN}`,
      args: [id, email, email, nowMs, nowMs, hashOfToken(token), nowMs],
    },
    {
      sql: `INSERT INTO credentials (id, user_id, provider_id, subject, password_hash, created_at, updated_at)
            SELECT ?, id, 'credential', id, ?, created_at, updated_at FROM users WHERE id = ?`,
      args: [randomUUID(), passwordHash, id],
    },
    { sql: "DELETE FROM setup_tokens WHERE EXISTS (SELECT 1 FROM users)", args: [] },
  ]);
  if (!(await db.get("SELECT 1 FROM users WHERE id = ?", [id]))) throw spentLink();
}
