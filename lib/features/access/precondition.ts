import { exists, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { build, isConflict, type Statement } from "@/db/database";
import { preconditions } from "@/db/schema";
import type { Store } from "@/db/store";
import type { Clock } from "@/lib/core/time";

export interface AuthWriter {
  store: Store;
  clock: Clock;
}

/** Fails its whole commit, events included, unless `condition` holds at that point of the commit. */
export const requireThat = (condition: SQL | undefined): Statement =>
  build.insert(preconditions).select(sql`SELECT NULL WHERE (${condition}) IS NOT TRUE`);

/** The same, for a row that `query` must find. */
export const requireRow = (query: SQLWrapper): Statement => requireThat(exists(query));

/** False if a precondition or another constraint failed, in which case nothing was stored. */
export async function isCommitted(commit: Promise<void>): Promise<boolean> {
  try {
    await commit;
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}
