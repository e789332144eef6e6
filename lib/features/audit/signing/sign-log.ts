import { type Actor, authorize } from "@/lib/core/actor";
import type { Desk } from "@/lib/gate/desk";
import { checkpointNow } from "./days";
import type { Checkpoint } from "./format";
import type { Signer } from "./signing-key";

/** Whoever may read may ask for a checkpoint, as every export does. */
export async function signLog({ store, gate }: Desk, signer: Signer, actor: Actor): Promise<Checkpoint> {
  authorize(actor, "read");
  return checkpointNow(store, signer, gate.clock);
}
