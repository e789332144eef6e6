import { desc, gte } from "drizzle-orm";
import { build, type Reader, type Statement } from "@/db/database";
import { auditCheckpoints, auditDays } from "@/db/schema";
import { canonicalJson } from "@/lib/core/hash";
import type { Checkpoint } from "./format";

export const parseCheckpoint = (row: { checkpoint: string }): Checkpoint => JSON.parse(row.checkpoint);

/** Of several at one place under one key, the earliest is kept. */
export function storeCheckpoint(checkpoint: Checkpoint): Statement {
  const { seq, keyId } = checkpoint;
  return build
    .insert(auditCheckpoints)
    .values({ seq, keyId, checkpoint: canonicalJson(checkpoint) })
    .onConflictDoNothing();
}

/** The checkpoints signed, daily or on request, furthest in the log first. With no limit, all of them. */
export async function listCheckpoints(db: Reader, limit = -1): Promise<Checkpoint[]> {
  const { seq, id } = auditCheckpoints;
  return (await db.orm.select().from(auditCheckpoints).orderBy(desc(seq), desc(id)).limit(limit)).map(parseCheckpoint);
}

/** A checkpoint whose tree holds the event: its day's seal, else the newest of the open day. Null if none is signed yet. */
export async function checkpointCovering(db: Reader, seq: number): Promise<Checkpoint | null> {
  const [sealed] = await db.orm.select().from(auditDays).where(gte(auditDays.lastSeq, seq)).orderBy(auditDays.lastSeq).limit(1);
  const checkpoint = sealed ? parseCheckpoint(sealed) : (await listCheckpoints(db, 1))[0];
  return checkpoint && checkpoint.firstSeq <= seq && seq <= checkpoint.seq ? checkpoint : null;
}
