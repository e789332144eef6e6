import { isConflict, type SqlValue, type Statement } from "@/db/database";
import type { Store } from "@/db/store";
import type { Clock } from "@/lib/core/time";

export interface AuthWriter {
  store: Store;
  clock: Clock;
}

/** Fails its whole commit, events included, unless `query` finds a row at that point of the commit. */
export const requireRow = (query: string, args: readonly SqlValue[] = []): Statement => ({
  sql: `INSERT INTO preconditions (holds) SELECT NULL WHERE NOT EXISTS (${query})`,
  args,
});

/** False if a precondition or another constraint failed, in which case nothing was stored. */
export async function landed(commit: Promise<void>): Promise<boolean> {
  try {
    await commit;
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}
