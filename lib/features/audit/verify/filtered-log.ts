import type { Envelope } from "@/lib/core/events/events";
import { verifyProof } from "../signing/checkpoint";
import type { Checkpoint, InclusionProof } from "../signing/format";
import { AuditError } from "./audit-error";
import type { Coverage } from "./coverage";
import { untrusted } from "./key-ring";

/** Places each event of a filtered export in the tree of the checkpoint before it. */
export class FilteredLog implements Coverage {
  private current: Checkpoint | null = null;
  private waiting: InclusionProof | null = null;
  private lastSeq = 0;

  get nextSeq(): number | null {
    return this.waiting?.eventSeq ?? null;
  }

  proof(proof: InclusionProof): void {
    this.finish();
    this.waiting = proof;
  }

  event({ seq, hash }: Envelope): void {
    const { current, waiting: proof, lastSeq } = this;
    if (seq <= lastSeq) throw new AuditError("out_of_order", seq, `Event ${seq} follows event ${lastSeq}.`);
    if (proof && proof.eventSeq > lastSeq && proof.eventSeq < seq) this.finish();
    if (!current || proof?.eventSeq !== seq || proof.checkpointSeq !== current.seq) {
      throw new AuditError("proof_invalid", seq, `Event ${seq} comes without its proof and that proof's checkpoint.`);
    }
    if (!verifyProof(hash, proof, current)) {
      throw new AuditError("proof_invalid", seq, `The proof of event ${seq} does not lead to the signed root ${current.root}.`);
    }
    this.waiting = null;
    this.lastSeq = seq;
  }

  checkpoint(checkpoint: Checkpoint, trusted: boolean): void {
    this.finish();
    if (!trusted) throw untrusted(checkpoint);
    const { current } = this;
    if (current && (checkpoint.firstSeq !== current.seq + 1 || checkpoint.prevRoot !== current.root)) {
      const message = `The checkpoint of ${checkpoint.day} does not follow that of ${current.day}, which ends at event ${current.seq} with the root ${current.root}.`;
      throw new AuditError("root_differs", current.seq + 1, message);
    }
    this.current = checkpoint;
  }

  finish(): void {
    const seq = this.nextSeq;
    if (seq !== null) throw new AuditError("event_missing", seq, `Event ${seq} is missing: only its proof is there.`);
  }
}
