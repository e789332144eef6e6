import type { Database } from "@/db/database";
import { type Clock, HOUR_MS, iso, SECOND_MS } from "@/lib/core/time";
import { parseCheckpoint } from "../signing/checkpoints";
import { deliver } from "./deliver";
import type { Destination } from "./targets";

const FIRST_RETRY_MS = 10 * SECOND_MS;
/** A long backlog is left to later passes, so that a server can stop promptly. */
const PASS_MS = 5 * SECOND_MS;

interface TargetRow extends Destination {
  id: string;
  cursor: number;
  failures: number;
}

async function drain(db: Database, clock: Clock, target: TargetRow, untilMs: number): Promise<number> {
  let { cursor, failures } = target;
  let sent = 0;
  while (clock.nowMs() < untilMs) {
    const next = await db.get<{ id: number; checkpoint: string }>(
      "SELECT id, checkpoint FROM audit_checkpoints WHERE id > ? AND EXISTS (SELECT 1 FROM audit_targets WHERE id = ?) ORDER BY id LIMIT 1",
      [cursor, target.id],
    );
    if (!next) break;
    const { delivered, result } = await deliver(target, parseCheckpoint(next));
    const pauseMs = delivered ? 0 : Math.min(FIRST_RETRY_MS * 2 ** failures, HOUR_MS);
    failures = delivered ? 0 : failures + 1;
    if (delivered) cursor = next.id;
    await db.commit([
      {
        sql: "UPDATE audit_targets SET cursor = max(cursor, ?), failures = ?, due_at = ?, result = ? WHERE id = ?",
        args: [cursor, failures, iso(clock.nowMs() + pauseMs), result, target.id],
      },
    ]);
    if (!delivered) break;
    sent += 1;
  }
  return sent;
}

/**
 * Sends each place the checkpoints that it lacks, in order and at least once. A place that fails is tried again later,
 * without end. `now` sends the whole backlog without waiting for that. Returns how many were delivered.
 */
export async function publishCheckpoints(db: Database, clock: Clock, { now = false }: { now?: boolean } = {}): Promise<number> {
  const targets = await db.all<TargetRow>(
    "SELECT id, kind, address, cursor, failures FROM audit_targets WHERE ? OR due_at <= ?",
    [Number(now), iso(clock.nowMs())],
  );
  const untilMs = now ? Number.POSITIVE_INFINITY : clock.nowMs() + PASS_MS;
  const counts = await Promise.all(targets.map((target) => drain(db, clock, target, untilMs)));
  return counts.reduce((sum, count) => sum + count, 0);
}
