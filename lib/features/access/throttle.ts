import { and, desc, eq, gt, lte, notExists, type SQL } from "drizzle-orm";
import { build, type Database, type Statement } from "@/db/database";
import { signInAttempts } from "@/db/schema";
import { refusal } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/hash";
import { type Clock, SECOND_MS } from "@/lib/core/time";
import { isCommitted, requireThat } from "./precondition";

const MAX_PER_EMAIL = 10;
const MAX_PER_CLIENT = 50;
const WINDOW_MS = 300 * SECOND_MS;

/** If `limit` attempts match, the one that has to age out before another is allowed. */
const blockingAttempt = (db: Database, matches: SQL, sinceMs: number, limit: number) =>
  db.orm
    .select({ at: signInAttempts.at })
    .from(signInAttempts)
    .where(and(matches, gt(signInAttempts.at, sinceMs)))
    .orderBy(desc(signInAttempts.at))
    .limit(1)
    .offset(limit - 1);

function describeWait(waitMs: number): string {
  const seconds = Math.max(1, Math.ceil(waitMs / SECOND_MS));
  if (seconds > 60) return `${Math.ceil(seconds / 60)} minutes`;
  return seconds === 1 ? "1 second" : `${seconds} seconds`;
}

/** Counts an attempt before its password is checked, so that many at once cannot outrun the limit. */
export async function countAttempt(db: Database, clock: Clock, email: string, client: string): Promise<void> {
  const nowMs = clock.nowMs();
  const sinceMs = nowMs - WINDOW_MS;
  const emailHash = sha256(email);
  const limits = [
    blockingAttempt(db, eq(signInAttempts.emailHash, emailHash), sinceMs, MAX_PER_EMAIL),
    blockingAttempt(db, eq(signInAttempts.client, client), sinceMs, MAX_PER_CLIENT),
  ];
  const waitsMs = (await Promise.all(limits)).flat().map(({ at }) => at - sinceMs);
  if (waitsMs.length > 0)
    throw refusal("rate_limited", `Too many attempts failed. Try again in ${describeWait(Math.max(...waitsMs))}.`);
  const commit = db.commit([
    requireThat(and(...limits.map(notExists))),
    build.delete(signInAttempts).where(lte(signInAttempts.at, sinceMs)),
    build.insert(signInAttempts).values({ emailHash, client, at: nowMs }),
  ]);
  if (!(await isCommitted(commit))) await countAttempt(db, clock, email, client);
}

export const forgetAttempts = (email: string): Statement =>
  build.delete(signInAttempts).where(eq(signInAttempts.emailHash, sha256(email)));
