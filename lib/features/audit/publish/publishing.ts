import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { authorizeWholeLog } from "../signing/authorize-log";
import { listTargets, type PublishTarget } from "./targets";

export async function readPublishing(db: Database, actor: Actor, _params: Record<string, never>): Promise<PublishTarget[]> {
  authorizeWholeLog(actor);
  return listTargets(db);
}
