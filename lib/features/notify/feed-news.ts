import type { Database } from "@/db/database";
import { EVENT_COLUMNS, type EventRow, parseEvent } from "@/db/log";
import type { BodyOf, LogEvent } from "@/lib/core/events/events";
import { plusSeconds } from "@/lib/core/time";

const STEADY_SECONDS = 1800;
/** These bound the look back. Past them, the worst is one notice too many. */
const EVENTS_SEARCHED = 50_000;
const CHANGES_READ = 200;

const alarmsIn = ({ problems, market }: BodyOf<"feed.changed">): string[] =>
  market === "closed" ? [] : problems.map(({ code, symbol }) => `${code} ${symbol ?? ""}`);

/** Whether something fails now that has not failed in the last half hour, so that a flapping feed is told of once. */
export async function isFeedNews(db: Database, { seq, account, body }: LogEvent<"feed.changed">): Promise<boolean> {
  const fresh = new Set(alarmsIn(body));
  if (fresh.size === 0) return false;
  const steadySince = plusSeconds(body.time, -STEADY_SECONDS);
  const rows = await db.all<EventRow>(
    `SELECT ${EVENT_COLUMNS} FROM events WHERE account = ? AND type = 'feed.changed' AND seq < ? AND seq > ? ORDER BY seq DESC LIMIT ?`,
    [account, seq, seq - EVENTS_SEARCHED, CHANGES_READ],
  );
  for (const row of rows) {
    const earlier = parseEvent(row).body as BodyOf<"feed.changed">;
    for (const alarm of alarmsIn(earlier)) fresh.delete(alarm);
    // This one was in force when the half hour began.
    if (fresh.size === 0 || earlier.time <= steadySince) break;
  }
  return fresh.size > 0;
}
