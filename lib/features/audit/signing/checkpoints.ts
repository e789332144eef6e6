import type { Reader, Statement } from "@/db/database";
import { canonicalJson } from "@/lib/core/hash";
import type { Checkpoint } from "./format";

export const parseCheckpoint = (row: { checkpoint: string }): Checkpoint => JSON.parse(row.checkpoint);

/** Of several at one place under one key, the earliest is kept. */
export function storeCheckpoint(checkpoint: Checkpoint): Statement {
  return {
    sql: "INSERT OR IGNORE INTO audit_checkpoints (seq, key_id, checkpoint) VALUES (?, ?, ?)",
    args: [checkpoint.seq, checkpoint.keyId, canonicalJson(checkpoint)],
  };
}

/** The checkpoints signed, daily or on request, furthest in the log first. With no limit, all of them. */
export async function listCheckpoints(db: Reader, limit = -1): Promise<Checkpoint[]> {
  const sql = "SELECT checkpoint FROM audit_checkpoints ORDER BY seq DESC, id DESC LIMIT ?";
  return (await db.all<{ checkpoint: string }>(sql, [limit])).map(parseCheckpoint);
}

/** A checkpoint whose tree holds the event: its day's seal, else the newest of the open day. Null if none is signed yet. */
export async function checkpointCovering(db: Reader, seq: number): Promise<Checkpoint | null> {
  const sealed = await db.get<{ checkpoint: string }>(
    "SELECT checkpoint FROM audit_days WHERE last_seq >= ? ORDER BY last_seq LIMIT 1",
    [seq],
  );
  const checkpoint = sealed ? parseCheckpoint(sealed) : (await listCheckpoints(db, 1))[0];
  return checkpoint && checkpoint.firstSeq <= seq && seq <= checkpoint.seq ? checkpoint : null;
}
