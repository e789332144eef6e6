import { z } from "zod";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountIdSchema } from "@/lib/core/names";
import type { Layers } from "./layers";
import { readLayers } from "./read-layers";

const PAIRINGS_SHOWN = 50;

export const layersAddressSchema = z.object({ account: accountIdSchema.optional() });

export interface AccountLayers extends Layers {
  /** How many pairs of strategy and symbol there are. Only the most traded are listed. */
  pairings: number;
}

export async function readAccountLayers(db: Database, actor: Actor, { account }: { account: string }): Promise<AccountLayers> {
  authorize(actor, "read", account);
  const layers = await readLayers(db, { account });
  return {
    ...layers,
    semantic: layers.semantic.slice(0, PAIRINGS_SHOWN),
    procedural: layers.procedural.slice(0, PAIRINGS_SHOWN),
    pairings: layers.semantic.length,
  };
}
