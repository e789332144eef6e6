import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { requireReadable } from "@/lib/features/decisions";
import type { Trust, Verification } from "../signing/format";
import { verifyDecision } from "./verify-decision";

export async function verifyTrace(
  db: Database,
  actor: Actor,
  { id, trust }: { id: string; trust: Trust },
): Promise<Verification> {
  await requireReadable(db, actor, id);
  return verifyDecision(db, id, trust);
}
