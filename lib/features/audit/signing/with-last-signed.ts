import type { Database } from "@/db/database";
import type { Trust } from "./format";
import type { Signer } from "./signing-key";

// Pages import this, and Next must not bundle the code that reads key files.

/**
 * Adds the last thing that this installation signed, which it keeps outside the database. Without it, a log that was rebuilt
 * and stripped of its checkpoints would pass for one that is not signed yet.
 */
export async function withLastSigned(db: Pick<Database, "location">, signer: Signer, trust: Trust = {}): Promise<Trust> {
  const last = await signer.lastSignedFile(db.location).last();
  return last ? { ...trust, lastSigned: { seq: last.seq, hash: last.head } } : trust;
}
