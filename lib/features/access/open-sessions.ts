import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, type IsoTime, iso } from "@/lib/core/time";
import { type AuthWriter, landed, requireRow } from "./precondition";
import { managesUsers } from "./reach";

export interface OpenSession {
  id: string;
  email: string;
  client: string | null;
  userAgent: string | null;
  startedAt: IsoTime;
  endsAt: IsoTime;
}

type SessionRow = Omit<OpenSession, "startedAt" | "endsAt"> & { startedMs: number; endsMs: number };

export const MAX_SESSIONS_LISTED = 500;
const VISIBLE = "FROM sessions JOIN users ON users.id = user_id WHERE (? OR email = ?)";

/** The actor's own, or everyone's for whoever manages users. Newest first. */
export async function listSessions(db: Database, clock: Clock, actor: Actor): Promise<OpenSession[]> {
  const rows = await db.all<SessionRow>(
    `SELECT sessions.id, email, ip_address AS client, user_agent AS userAgent, sessions.created_at AS startedMs, expires_at AS endsMs
     ${VISIBLE} AND expires_at > ? ORDER BY startedMs DESC LIMIT ${MAX_SESSIONS_LISTED}`,
    [Number(managesUsers(actor)), actor.name, clock.nowMs()],
  );
  return rows.map(({ startedMs, endsMs, ...row }) => ({ ...row, startedAt: iso(startedMs), endsAt: iso(endsMs) }));
}

export async function revokeSession({ store, clock }: AuthWriter, actor: Actor, sessionId: string): Promise<void> {
  const query = `SELECT email ${VISIBLE} AND sessions.id = ?`;
  const args = [Number(managesUsers(actor)), actor.name, sessionId];
  const found = await store.db.get<{ email: string }>(query, args);
  if (!found) throw refusal("not_found", "That session has already ended, or is not yours.");
  await landed(
    store.append(
      [newEvent("session.revoked", iso(clock.nowMs()), { sessionId, email: found.email, by: actor.name })],
      [requireRow(query, args), { sql: "DELETE FROM sessions WHERE id = ?", args: [sessionId] }],
    ),
  );
}
