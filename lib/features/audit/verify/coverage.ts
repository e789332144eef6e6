import type { Envelope } from "@/lib/core/events/events";
import type { Checkpoint, InclusionProof } from "../signing/format";

/** How events are tied to checkpoints: by the chain in a whole export, by proofs in a filtered one. Each method may throw an AuditError. */
export interface Coverage {
  /** The event that must come next, where that is known. */
  readonly nextSeq: number | null;
  event(event: Envelope): void;
  proof(proof: InclusionProof): void;
  /** Its signature has been checked. `trusted` is false if trusted keys were given and none leads to its key. */
  checkpoint(checkpoint: Checkpoint, trusted: boolean): void;
  finish(): void;
}
