import type { Database, Statement } from "@/db/database";
import { readEvents } from "@/db/log";
import { projectEvent, VIEW_TABLES } from "@/db/views";
import { decisionIdOf, hashEvent, type LogEvent } from "@/lib/core/events/events";
import { canonicalJson, GENESIS_HASH } from "@/lib/core/hash";

const statement = (sql: string): Statement => ({ sql, args: [] });

/** Runs SQL as someone who owns the file would, with the triggers that guard the log out of the way. */
export function tamper(db: Database, ...changes: (string | Statement)[]): Promise<void> {
  const unguard = ["DROP TRIGGER IF EXISTS events_refuse_update", "DROP TRIGGER IF EXISTS events_refuse_delete"];
  return db.commit([...unguard, ...changes].map((change) => (typeof change === "string" ? statement(change) : change)));
}

export function insertEvent(event: LogEvent): Statement {
  const { seq, at, type, account, body, prev, hash } = event;
  return {
    sql: "INSERT INTO events (seq, at, type, account, body, prev, hash, decision_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    args: [seq, at, type, account, canonicalJson(body), prev, hash, decisionIdOf(event)],
  };
}

/** Changes the events, then makes every hash and view agree with them. Accounts' states are left as they were. */
export async function rebuildLog(db: Database, change: (events: LogEvent[]) => LogEvent[]): Promise<void> {
  let prev = GENESIS_HASH;
  const events = change(await readEvents(db, 0, Number.MAX_SAFE_INTEGER)).map((event, index) => {
    const moved = { ...event, seq: index + 1, prev };
    prev = hashEvent(moved);
    return { ...moved, hash: prev };
  });
  const emptied = ["events", ...VIEW_TABLES.filter((table) => table !== "accounts")].map((table) => `DELETE FROM ${table}`);
  await tamper(db, ...emptied, ...events.map(insertEvent), ...events.flatMap(projectEvent));
}
