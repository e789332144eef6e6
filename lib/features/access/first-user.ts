import { randomBytes, randomUUID } from "node:crypto";
import { and, eq, gt, lte, notExists } from "drizzle-orm";
import { z } from "zod";
import { build, type Database } from "@/db/database";
import { setupTokens, users } from "@/db/schema";
import { parseInput, type Refusal, refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";
import { type Clock, DAY_MS, iso } from "@/lib/core/time";
import { Email, NewPassword } from "./credentials";
import { replaceCredentials } from "./passwords";
import { type AuthWriter, isCommitted, requireRow } from "./precondition";
import { insertUser } from "./users";

const FirstUser = z.object({ token: z.string().max(200), email: Email, password: NewPassword });

const openToken = (db: Database, token: string, nowMs: number) =>
  db.orm
    .select()
    .from(setupTokens)
    .where(
      and(eq(setupTokens.hash, sha256(token)), gt(setupTokens.expiresAt, new Date(nowMs)), notExists(build.select().from(users))),
    );

const spentLink = (): Refusal => refusal("forbidden", "This set-up link has been used, has expired or is incomplete.");

export async function hasUsers(db: Database): Promise<boolean> {
  return (await db.orm.select({ id: users.id }).from(users).limit(1).get()) !== undefined;
}

/** A token that can create the first user for a day, or null if there is a user. Only its hash is stored. */
export async function issueSetupToken(db: Database, clock: Clock): Promise<string | null> {
  if (await hasUsers(db)) return null;
  const token = randomBytes(24).toString("hex");
  await db.commit([
    build.delete(setupTokens).where(lte(setupTokens.expiresAt, new Date(clock.nowMs()))),
    build.insert(setupTokens).values({ hash: sha256(token), expiresAt: new Date(clock.nowMs() + DAY_MS) }),
  ]);
  return token;
}

export async function isSetupTokenOpen(db: Database, clock: Clock, token: string): Promise<boolean> {
  return (await openToken(db, token, clock.nowMs()).get()) !== undefined;
}

/** Creates the administrator. The commit checks the token itself, so of several attempts at once only one makes a user. */
export async function createFirstUser({ store, clock }: AuthWriter, input: unknown): Promise<void> {
  const { token, email, password } = parseInput(FirstUser, input);
  if (!(await isSetupTokenOpen(store.db, clock, token))) throw spentLink();
  const id = randomUUID();
  const nowMs = clock.nowMs();
  const { statements } = await replaceCredentials(id, nowMs, password);
  const commit = store.append(
    [newEvent("user.added", iso(nowMs), { email, role: "admin", accounts: null, by: "set-up link" })],
    [
      requireRow(openToken(store.db, token, nowMs)),
      insertUser({ id, email, role: "admin", accounts: null }, nowMs),
      ...statements,
      build.delete(setupTokens),
    ],
  );
  if (!(await isCommitted(commit))) throw spentLink();
}
