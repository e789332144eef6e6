import type { Database, Statement } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/hash";
import { type Clock, SECOND_MS } from "@/lib/core/time";
import { landed, requireRow } from "./precondition";

const MAX_PER_EMAIL = 10;
const MAX_PER_CLIENT = 50;
const WINDOW_MS = 300 * SECOND_MS;

/** For each limit that is full, the attempt that has to age out before another is allowed. */
const BLOCKING = `
  SELECT at FROM (SELECT at FROM sign_in_attempts WHERE email_hash = ? AND at > ? ORDER BY at DESC LIMIT 1 OFFSET ${MAX_PER_EMAIL - 1})
  UNION ALL
  SELECT at FROM (SELECT at FROM sign_in_attempts WHERE client = ? AND at > ? ORDER BY at DESC LIMIT 1 OFFSET ${MAX_PER_CLIENT - 1})`;

function describeWait(waitMs: number): string {
  const seconds = Math.max(1, Math.ceil(waitMs / SECOND_MS));
  if (seconds > 60) return `${Math.ceil(seconds / 60)} minutes`;
  return seconds === 1 ? "1 second" : `${seconds} seconds`;
}

/** Counts an attempt before its password is checked, so that many at once cannot outrun the limit. */
export async function countAttempt(db: Database, clock: Clock, email: string, client: string): Promise<void> {
  const nowMs = clock.nowMs();
  const sinceMs = nowMs - WINDOW_MS;
  const args = [sha256(email), sinceMs, client, sinceMs];
  const blocking = await db.get<{ at: number }>(`${BLOCKING} ORDER BY at DESC`, args);
  if (blocking) throw refusal("rate_limited", `Too many attempts failed. Try again in ${describeWait(blocking.at - sinceMs)}.`);
  const commit = db.commit([
    requireRow(`SELECT 1 WHERE NOT EXISTS (${BLOCKING})`, args),
    { sql: "DELETE FROM sign_in_attempts WHERE at <= ?", args: [sinceMs] },
    { sql: "INSERT INTO sign_in_attempts (email_hash, client, at) VALUES (?, ?, ?)", args: [sha256(email), client, nowMs] },
  ]);
  if (!(await landed(commit))) await countAttempt(db, clock, email, client);
}

export const forgetAttempts = (email: string): Statement => ({
  sql: "DELETE FROM sign_in_attempts WHERE email_hash = ?",
  args: [sha256(email)],
});
