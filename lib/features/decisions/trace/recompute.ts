import { z } from "zod";
import type { Database } from "@/db/database";
import { type Recomputation, recomputeDecision } from "@/db/recompute";
import type { Actor } from "@/lib/core/actor";
import { labelSchema } from "@/lib/core/names";
import { requireReadable } from "./readable-decision";

export const recomputeSchema = z.strictObject({ id: labelSchema });

export async function recompute(db: Database, actor: Actor, { id }: { id: string }): Promise<Recomputation[]> {
  return recomputeDecision(db, await requireReadable(db, actor, id));
}
