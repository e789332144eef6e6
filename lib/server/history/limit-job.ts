import { openDatabase } from "@/db/open";
import type { Actor } from "@/lib/core/actor";
import type { SizeLimit } from "@/lib/gate/adopt-limit";
import { loadHistory } from "@/lib/history/trade-store";
import { type LimitReplay, replayLimit } from "@/lib/scenarios/replay-limit";
import type { QuerySource } from "../query-worker";

export interface LimitJob {
  account: string;
  limit: SizeLimit;
  actor: Actor;
  /** Where the account's history is. It is only read. */
  database: QuerySource;
}

export async function replayAccountLimit({ account, limit, database }: LimitJob): Promise<LimitReplay> {
  const db = await openDatabase(database.location, { readOnly: true, authToken: database.authToken });
  try {
    return await replayLimit(await loadHistory(db, account), limit);
  } finally {
    db.close();
  }
}
