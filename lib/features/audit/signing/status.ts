import type { Database } from "@/db/database";
import { type Head, readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import { listCheckpoints, parseCheckpoint } from "./checkpoints";
import type { Checkpoint } from "./format";
import { type KeyEntry, listKeyEntries } from "./keys";

const DAYS_PER_PAGE = 14;
const CHECKPOINTS_SHOWN = 6;

export interface AuditStatus {
  head: Head;
  sealedDays: number;
  /** Each day's seal, newest first. */
  days: Checkpoint[];
  /** The `before` of the next page. */
  olderDays: string | null;
  checkpoints: Checkpoint[];
  /** Newest first. */
  keys: KeyEntry[];
}

/** Hashes, counts and public keys only, so it says nothing of any account. */
export async function readAuditStatus(db: Database, actor: Actor, { before }: { before?: string }): Promise<AuditStatus> {
  authorize(actor, "read");
  return db.readConsistently(async (reader) => {
    const seals = await reader.all<{ checkpoint: string }>(
      "SELECT checkpoint FROM audit_days WHERE ?1 IS NULL OR day < ?1 ORDER BY day DESC LIMIT ?2",
      [before ?? null, DAYS_PER_PAGE + 1],
    );
    const days = seals.slice(0, DAYS_PER_PAGE).map(parseCheckpoint);
    return {
      head: await readHead(reader),
      sealedDays: (await reader.get<{ days: number }>("SELECT count(*) AS days FROM audit_days"))?.days ?? 0,
      days,
      olderDays: seals.length > DAYS_PER_PAGE ? (days.at(-1)?.day ?? null) : null,
      checkpoints: await listCheckpoints(reader, CHECKPOINTS_SHOWN),
      keys: (await listKeyEntries(reader)).reverse(),
    };
  });
}
