import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { requireReadable } from "@/lib/features/decisions";
import type { Checkpoint } from "../signing/format";
import { makeBundle } from "./make-bundle";

/** Asked before a checkpoint is signed, so that a request for what the actor cannot read signs nothing. */
export async function requireDecision(db: Database, actor: Actor, { id }: { id: string }): Promise<void> {
  await requireReadable(db, actor, id);
}

export async function readBundle(
  db: Database,
  actor: Actor,
  { id, checkpoint }: { id: string; checkpoint: Checkpoint },
): Promise<string> {
  await requireReadable(db, actor, id);
  return makeBundle(db, id, checkpoint);
}
