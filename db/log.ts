import type { Envelope, LogEvent } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import type { Database, Reader } from "./database";

export type Head = Pick<Envelope, "seq" | "at" | "hash">;
export type EventRow = Envelope & { type: string; body: string };

export const EVENT_COLUMNS = "seq, at, type, account, body, prev, hash";

export function parseEvent({ seq, at, type, account, body, prev, hash }: EventRow): LogEvent {
  return { seq, at, type, account, body: JSON.parse(body), prev, hash } as LogEvent;
}

export async function readHead(db: Reader): Promise<Head> {
  return (
    (await db.get<Head>("SELECT seq, at, hash FROM events ORDER BY seq DESC LIMIT 1")) ?? { seq: 0, at: "", hash: GENESIS_HASH }
  );
}

export async function readEvents(db: Database, afterSeq: number, limit: number): Promise<LogEvent[]> {
  const rows = await db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE seq > ? ORDER BY seq LIMIT ?`, [
    afterSeq,
    limit,
  ]);
  return rows.map(parseEvent);
}

export async function eventsOfDecision(db: Database, decisionId: string): Promise<LogEvent[]> {
  const rows = await db.all<EventRow>(`SELECT ${EVENT_COLUMNS} FROM events WHERE decision_id = ? ORDER BY seq`, [decisionId]);
  return rows.map(parseEvent);
}
