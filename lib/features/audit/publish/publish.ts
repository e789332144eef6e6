import { join } from "node:path";
import { and, eq, exists, gt, lte, sql } from "drizzle-orm";
import { build, type Database } from "@/db/database";
import { auditCheckpoints, auditTargets } from "@/db/schema";
import { canonicalJson, sha256 } from "@/lib/core/hash";
import { type Clock, HOUR_MS, iso, SECOND_MS } from "@/lib/core/time";
import { type PostResult, postJson } from "@/lib/features/notify";
import { parseCheckpoint } from "../signing/checkpoints";
import type { Checkpoint } from "../signing/format";
import { replaceFile } from "../signing/replace-file";
import type { Destination } from "./targets";

const FIRST_RETRY_MS = 10 * SECOND_MS;
/** A long backlog is left to later passes, so that a server can stop promptly. */
const PASS_MS = 5 * SECOND_MS;

/** The name holds a hash of the text, so a checkpoint of a rewritten log can never replace the one that exposes it. */
async function write(folder: string, seq: number, json: string): Promise<PostResult> {
  const name = `checkpoint-${String(Math.trunc(seq)).padStart(12, "0")}-${sha256(json).slice(0, 32)}.json`;
  try {
    await replaceFile(join(folder, name), `${json}\n`);
    return { delivered: true, result: "Written" };
  } catch (error) {
    return { delivered: false, result: `Could not write (${(error as NodeJS.ErrnoException).code})` };
  }
}

function deliver({ kind, address }: Destination, checkpoint: Checkpoint): Promise<PostResult> {
  const json = canonicalJson(checkpoint);
  return kind === "folder" ? write(address, checkpoint.seq, json) : postJson(address, json);
}

async function drain(db: Database, clock: Clock, target: typeof auditTargets.$inferSelect, untilMs: number): Promise<number> {
  let { cursor, failures } = target;
  const isTarget = eq(auditTargets.id, target.id);
  let sent = 0;
  while (clock.nowMs() < untilMs) {
    const isKept = exists(build.select().from(auditTargets).where(isTarget));
    const [next] = await db.orm
      .select()
      .from(auditCheckpoints)
      .where(and(gt(auditCheckpoints.id, cursor), isKept))
      .orderBy(auditCheckpoints.id)
      .limit(1);
    if (!next) break;
    const { delivered, result } = await deliver(target, parseCheckpoint(next));
    const pauseMs = delivered ? 0 : Math.min(FIRST_RETRY_MS * 2 ** failures, HOUR_MS);
    failures = delivered ? 0 : failures + 1;
    if (delivered) cursor = next.id;
    await db.orm
      .update(auditTargets)
      .set({ cursor: sql`max(${auditTargets.cursor}, ${cursor})`, failures, dueAt: iso(clock.nowMs() + pauseMs), result })
      .where(isTarget);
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
  const targets = await db.orm
    .select()
    .from(auditTargets)
    .where(now ? undefined : lte(auditTargets.dueAt, iso(clock.nowMs())));
  const untilMs = now ? Number.POSITIVE_INFINITY : clock.nowMs() + PASS_MS;
  const counts = await Promise.all(targets.map((target) => drain(db, clock, target, untilMs)));
  return counts.reduce((sum, count) => sum + count, 0);
}
