import { randomBytes, randomUUID } from "node:crypto";
import { z } from "zod";
import type { Database } from "@/db/database";
import { parseInput, type Refusal, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";
import { type Clock, DAY_MS, iso } from "@/lib/core/time";
import { Email, NewPassword } from "./credentials";
import { newWayIn } from "./passwords";
import { type AuthWriter, landed, requireRow } from "./precondition";

const FirstUser = z.object({ token: z.string().max(200), email: Email, password: NewPassword });
const OPEN_TOKEN = "FROM setup_tokens WHERE hash = ? AND expires_at > ? AND NOT EXISTS (SELECT 1 FROM users)";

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
    { sql: "INSERT INTO setup_tokens (hash, expires_at) VALUES (?, ?)", args: [sha256(token), clock.nowMs() + DAY_MS] },
  ]);
  return token;
}

export async function isSetupTokenOpen(db: Database, clock: Clock, token: string): Promise<boolean> {
  return (await db.get(`SELECT 1 ${OPEN_TOKEN}`, [sha256(token), clock.nowMs()])) !== undefined;
}

/** Creates the administrator. The commit checks the token itself, so of several attempts at once only one makes a user. */
export async function createFirstUser({ store, clock }: AuthWriter, input: unknown): Promise<void> {
  const { token, email, password } = parseInput(FirstUser, input);
  if (!(await isSetupTokenOpen(store.db, clock, token))) throw spentLink();
  const id = randomUUID();
  const nowMs = clock.nowMs();
  const { statements } = await newWayIn(id, nowMs, password);
  const commit = store.append(
    [newEvent("user.added", iso(nowMs), { email, role: "admin", accounts: null, by: "set-up link" })],
    [
      requireRow(`SELECT 1 ${OPEN_TOKEN}`, [sha256(token), nowMs]),
      {
        sql: "INSERT INTO users (id, name, email, role, created_at, updated_at) VALUES (?, ?, ?, 'admin', ?, ?)",
        args: [id, email, email, nowMs, nowMs],
      },
      ...statements,
      { sql: "DELETE FROM setup_tokens", args: [] },
    ],
  );
  if (!(await landed(commit))) throw spentLink();
}
