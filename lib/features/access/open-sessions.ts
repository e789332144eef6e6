import { and, desc, eq, gt, type SQL } from "drizzle-orm";
import { build, type Database } from "@/db/database";
import { sessions, users } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import { type AuthWriter, isCommitted, requireRow } from "./precondition";
import { managesUsers } from "./reach";

export const MAX_SESSIONS_LISTED = 500;

const visibleSessions = (db: Database, actor: Actor, where: SQL) =>
  db.orm
    .select({
      id: sessions.id,
      email: users.email,
      client: sessions.ipAddress,
      userAgent: sessions.userAgent,
      startedAt: sessions.createdAt,
      endsAt: sessions.expiresAt,
    })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .where(and(managesUsers(actor) ? undefined : eq(users.email, actor.name), where));

/** The actor's own, or everyone's for whoever manages users. Newest first. */
export async function listSessions(db: Database, clock: Clock, actor: Actor) {
  const rows = await visibleSessions(db, actor, gt(sessions.expiresAt, new Date(clock.nowMs())))
    .orderBy(desc(sessions.createdAt))
    .limit(MAX_SESSIONS_LISTED);
  return rows.map((row) => ({ ...row, startedAt: iso(row.startedAt.getTime()), endsAt: iso(row.endsAt.getTime()) }));
}

export type OpenSession = Awaited<ReturnType<typeof listSessions>>[number];

export async function revokeSession({ store, clock }: AuthWriter, actor: Actor, sessionId: string): Promise<void> {
  const query = visibleSessions(store.db, actor, eq(sessions.id, sessionId));
  const [found] = await query;
  if (!found) throw refusal("not_found", "That session has already ended, or is not yours.");
  await isCommitted(
    store.append(
      [newEvent("session.revoked", iso(clock.nowMs()), { sessionId, email: found.email, by: actor.name })],
      [requireRow(query), build.delete(sessions).where(eq(sessions.id, sessionId))],
    ),
  );
}
