import type { Database } from "@/db/database";
import { readTimestampStatus, type TimestampStatus } from "./status";
import { type Actor, authorize } from "@/lib/core/actor";

export async function readTimestamps(db: Database, actor: Actor, _params: Record<string, never>): Promise<TimestampStatus> {
  authorize(actor, "read");
  return readTimestampStatus(db);
}
