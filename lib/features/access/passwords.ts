import { randomBytes, randomUUID } from "node:crypto";
import { hashPassword, verifyPassword } from "better-auth/crypto";
import { and, eq, gt, ne, type SQL } from "drizzle-orm";
import { z } from "zod";
import { build, type Database, type Statement } from "@/db/database";
import { credentials, passwordLinks, sessions, users } from "@/db/schema";
import { parseInput, type Refusal, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";
import { type Clock, DAY_MS, iso } from "@/lib/core/time";
import { NewPassword, Password } from "./credentials";

import { type AuthWriter, isCommitted, requireRow } from "./precondition";
import type { UserSession } from "./sessions";
import { countAttempt, forgetAttempts } from "./throttle";

export const passwordChangeSchema = z.strictObject({ current: Password, password: NewPassword });
const LinkUse = z.object({ token: z.string().max(200), password: NewPassword });

const userOfLink = (db: Database, token: string, nowMs: number) =>
  db.orm
    .select({ id: users.id, email: users.email })
    .from(passwordLinks)
    .innerJoin(users, eq(users.id, passwordLinks.userId))
    .where(and(eq(passwordLinks.hash, sha256(token)), gt(passwordLinks.expiresAt, nowMs), eq(users.disabled, false)));

export const passwordOf = (db: Database, ...conditions: SQL[]) =>
  db.orm
    .select({ hash: credentials.password })
    .from(credentials)
    .innerJoin(users, eq(users.id, credentials.userId))
    .where(and(...conditions));

const spentLink = (): Refusal => refusal("forbidden", "This link has been used, has expired or is incomplete.");

export const passwordLink = (publicUrl: string, token: string): string => `${publicUrl}/set-password?token=${token}`;

export const dropPassword = (userId: string): Statement[] => [
  build.delete(credentials).where(eq(credentials.userId, userId)),
  build.delete(passwordLinks).where(eq(passwordLinks.userId, userId)),
];

export const endSessions = (userId: string, keptSessionId = ""): Statement =>
  build.delete(sessions).where(and(eq(sessions.userId, userId), ne(sessions.id, keptSessionId)));

/** Replaces a user's password with this one or, if none is given, with a link that lasts a day. */
export async function replaceCredentials(
  userId: string,
  nowMs: number,
  password?: string,
): Promise<{ token: string | null; statements: Statement[] }> {
  if (password !== undefined) {
    const hash = await hashPassword(parseInput(NewPassword, password, "password"));
    const now = new Date(nowMs);
    const row = { id: randomUUID(), userId, providerId: "credential", accountId: userId, createdAt: now, updatedAt: now };
    return { token: null, statements: [...dropPassword(userId), build.insert(credentials).values({ ...row, password: hash })] };
  }
  const token = randomBytes(24).toString("hex");
  const link = build.insert(passwordLinks).values({ userId, hash: sha256(token), expiresAt: nowMs + DAY_MS });
  return { token, statements: [...dropPassword(userId), link] };
}

/** The user whose password this token can still set. */
export function linkedUser(db: Database, clock: Clock, token: string): Promise<{ id: string; email: string } | undefined> {
  return userOfLink(db, token, clock.nowMs()).get();
}

/** Uses up a one-time link, and returns the user's email. */
export async function setPasswordByLink({ store, clock }: AuthWriter, input: unknown): Promise<string> {
  const { token, password } = parseInput(LinkUse, input);
  const user = await linkedUser(store.db, clock, token);
  if (!user) throw spentLink();
  const { id, email } = user;
  const nowMs = clock.nowMs();
  const { statements } = await replaceCredentials(id, nowMs, password);
  const commit = store.append(
    [newEvent("password.set", iso(nowMs), { email, by: email })],
    [requireRow(userOfLink(store.db, token, nowMs)), ...statements, endSessions(id), forgetAttempts(email)],
  );
  if (!(await isCommitted(commit))) throw spentLink();
  return email;
}

/** Ends the user's other sessions. A wrong current password counts as a failed sign-in. */
export async function changePassword(
  { store, clock }: AuthWriter,
  session: UserSession,
  { current, password }: z.output<typeof passwordChangeSchema>,
): Promise<void> {
  const { userId, actor, client } = session;
  const email = actor.name;
  await countAttempt(store.db, clock, email, client);
  const stored = await passwordOf(store.db, eq(users.id, userId)).get();
  if (!stored?.hash || !(await verifyPassword({ hash: stored.hash, password: current }))) {
    throw refusal("forbidden", "That is not your current password.");
  }
  const { statements } = await replaceCredentials(userId, clock.nowMs(), password);
  const commit = store.append(
    [newEvent("password.set", iso(clock.nowMs()), { email, by: email })],
    [
      requireRow(passwordOf(store.db, eq(users.id, userId), eq(credentials.password, stored.hash))),
      ...statements,
      endSessions(userId, session.id),
      forgetAttempts(email),
    ],
  );
  if (!(await isCommitted(commit)))
    throw refusal("request_conflict", "Your password was changed elsewhere just now. Sign in again.");
}
