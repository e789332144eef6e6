import { randomBytes, randomUUID } from "node:crypto";
import { hashPassword, verifyPassword } from "better-auth/crypto";
import { z } from "zod";
import type { Database, Statement } from "@/db/database";
import { parseInput, type Refusal, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";
import { type Clock, DAY_MS, iso } from "@/lib/core/time";
import { NewPassword, Password } from "./credentials";
import { type AuthWriter, landed, requireRow } from "./precondition";
import type { Session } from "./sessions";
import { countAttempt, forgetAttempts } from "./throttle";

export const passwordChangeSchema = z.strictObject({ current: Password, password: NewPassword });
const LinkUse = z.object({ token: z.string().max(200), password: NewPassword });

const LINKED_USER = `SELECT id, email FROM password_links JOIN users ON id = user_id WHERE hash = ? AND expires_at > ? AND NOT disabled`;

const spentLink = (): Refusal => refusal("forbidden", "This link has been used, has expired or is incomplete.");

export const passwordLink = (publicUrl: string, token: string): string => `${publicUrl}/set-password?token=${token}`;

export const dropPassword = (userId: string): Statement[] => [
  { sql: "DELETE FROM credentials WHERE user_id = ?", args: [userId] },
  { sql: "DELETE FROM password_links WHERE user_id = ?", args: [userId] },
];

export const endSessions = (userId: string, keptSessionId = ""): Statement => ({
  sql: "DELETE FROM sessions WHERE user_id = ? AND id <> ?",
  args: [userId, keptSessionId],
});

/** Replaces a user's way in with this password or, without one, with a link that lasts a day. */
export async function newWayIn(
  userId: string,
  nowMs: number,
  password?: string,
): Promise<{ token: string | null; statements: Statement[] }> {
  if (password !== undefined) {
    const sql = `INSERT INTO credentials (id, user_id, provider_id, subject, password_hash, created_at, updated_at)
                 VALUES (?, ?, 'credential', ?, ?, ?, ?)`;
    const hash = await hashPassword(parseInput(NewPassword, password, "password"));
    return {
      token: null,
      statements: [...dropPassword(userId), { sql, args: [randomUUID(), userId, userId, hash, nowMs, nowMs] }],
    };
  }
  const token = randomBytes(24).toString("hex");
  const sql = "INSERT INTO password_links (user_id, hash, expires_at) VALUES (?, ?, ?)";
  return { token, statements: [...dropPassword(userId), { sql, args: [userId, sha256(token), nowMs + DAY_MS] }] };
}

/** The user whose password this token can still set. */
export function linkedUser(db: Database, clock: Clock, token: string): Promise<{ id: string; email: string } | undefined> {
  return db.get(LINKED_USER, [sha256(token), clock.nowMs()]);
}

/** Spends a one-time link, and gives the user's email. */
export async function setPasswordByLink({ store, clock }: AuthWriter, input: unknown): Promise<string> {
  const { token, password } = parseInput(LinkUse, input);
  const user = await linkedUser(store.db, clock, token);
  if (!user) throw spentLink();
  const { id, email } = user;
  const nowMs = clock.nowMs();
  const { statements } = await newWayIn(id, nowMs, password);
  const commit = store.append(
    [newEvent("password.set", iso(nowMs), { email, by: email })],
    [requireRow(LINKED_USER, [sha256(token), nowMs]), ...statements, endSessions(id), forgetAttempts(email)],
  );
  if (!(await landed(commit))) throw spentLink();
  return email;
}

/** Ends the user's other sessions. A wrong current password counts as a failed sign-in. */
export async function changePassword(
  { store, clock }: AuthWriter,
  session: Session,
  { current, password }: z.output<typeof passwordChangeSchema>,
): Promise<void> {
  const { userId, actor, client } = session;
  const email = actor.name;
  await countAttempt(store.db, clock, email, client);
  const stored = await store.db.get<{ hash: string }>("SELECT password_hash AS hash FROM credentials WHERE user_id = ?", [
    userId,
  ]);
  if (!stored || !(await verifyPassword({ hash: stored.hash, password: current }))) {
    throw refusal("forbidden", "That is not your current password.");
  }
  const { statements } = await newWayIn(userId, clock.nowMs(), password);
  const commit = store.append(
    [newEvent("password.set", iso(clock.nowMs()), { email, by: email })],
    [
      requireRow("SELECT 1 FROM credentials WHERE user_id = ? AND password_hash = ?", [userId, stored.hash]),
      ...statements,
      endSessions(userId, session.id),
      forgetAttempts(email),
    ],
  );
  if (!(await landed(commit))) throw refusal("request_conflict", "Your password was changed elsewhere just now. Sign in again.");
}
