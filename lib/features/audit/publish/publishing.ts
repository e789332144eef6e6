import type { Database } from "@/db/database";
import { authorizeWholeLog } from "../signing/authorize-log";
import { listTargets, type PublishTarget } from "./targets";
import type { Actor } from "@/lib/core/actor";

export async function readPublishing(db: Database, actor: Actor, _params: Record<string, never>): Promise<PublishTarget[]> {
  authorizeWholeLog(actor);
  return listTargets(db);
}
