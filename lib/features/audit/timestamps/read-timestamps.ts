import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { readTimestampStatus, type TimestampStatus } from "./status";

export async function readTimestamps(db: Database, actor: Actor, _params: Record<string, never>): Promise<TimestampStatus> {
  authorize(actor, "read");
  return readTimestampStatus(db);
}
