import type { Database } from "@/db/database";
import { loadSnapshotRecord, type SnapshotRecord } from "@/db/decision-record";
import { refusal } from "@/lib/core/errors";

/** Another account's snapshot looks the same as one that does not exist. */
export async function findOwnSnapshot(db: Database, account: string, id: string): Promise<SnapshotRecord | null> {
  const record = await loadSnapshotRecord(db, id);
  return record?.account === account ? record : null;
}

export async function requireOwnSnapshot(db: Database, account: string, id: string): Promise<SnapshotRecord> {
  const record = await findOwnSnapshot(db, account, id);
  if (!record) throw refusal("not_found", "snapshotId: this account has no such snapshot.");
  return record;
}
