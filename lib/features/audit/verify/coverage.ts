import type { Envelope } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import { verifyProof } from "../signing/checkpoint";
import { AuditError, type Checkpoint, type InclusionProof } from "../signing/format";
import { MerkleStream } from "../signing/merkle";
import { untrusted } from "./key-ring";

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

/** Follows the chain from the first event, and builds each day's tree again. */
export class WholeLog implements Coverage {
  private last = { seq: 0, at: "", hash: GENESIS_HASH };
  private today = { day: "", firstSeq: 1, prevRoot: GENESIS_HASH, tree: new MerkleStream() };
  private signedSeq = 0;
  /** A later checkpoint by a trusted key vouches for the whole chain before it, and clears this. */
  private firstUntrusted: Checkpoint | null = null;

  get nextSeq(): number {
    return this.last.seq + 1;
  }

  event({ seq, at, prev, hash }: Envelope): void {
    const { last, nextSeq, today } = this;
    if (seq > nextSeq)
      throw new AuditError("event_missing", nextSeq, `Event ${nextSeq} is missing: event ${seq} stands in its place.`);
    if (seq < nextSeq)
      throw new AuditError("out_of_order", seq, `A second event ${seq} follows event ${last.seq}: one was inserted.`);
    if (prev !== last.hash) {
      const message = `Event ${seq} follows the hash ${prev}, but the hash before it is ${last.hash}: it, or event ${last.seq}, was replaced.`;
      throw new AuditError("chain_broken", seq, message);
    }
    if (at < last.at) throw new AuditError("out_of_order", seq, `Event ${seq} is dated ${at}, earlier than the event before it.`);
    const day = at.slice(0, 10);
    if (day !== today.day) {
      this.today = { day, firstSeq: seq, prevRoot: seq === 1 ? GENESIS_HASH : today.tree.root(), tree: new MerkleStream() };
    }
    this.today.tree.add(hash);
    this.last = { seq, at, hash };
  }

  proof(): void {
    throw new Error("a whole export has no proofs");
  }

  checkpoint(checkpoint: Checkpoint, trusted: boolean): void {
    const { last, nextSeq, today } = this;
    const { seq, head } = checkpoint;
    if (seq > last.seq) {
      throw new AuditError(
        "tail_cut",
        nextSeq,
        `A checkpoint signs the log up to event ${seq}, but the events stop at ${last.seq}.`,
      );
    }
    if (seq < last.seq) {
      throw new AuditError(
        "out_of_order",
        seq + 1,
        `The checkpoint of event ${seq} comes after event ${last.seq}: events were put before it.`,
      );
    }
    if (head !== last.hash) {
      const message = `Event ${seq} has the hash ${last.hash}, but ${head} was signed: the record was rewritten between events ${Math.min(this.signedSeq + 1, seq)} and ${seq}.`;
      throw new AuditError("history_rewritten", seq, message);
    }
    const computed = { day: today.day, firstSeq: today.firstSeq, root: today.tree.root(), prevRoot: today.prevRoot };
    for (const field of ["day", "firstSeq", "root", "prevRoot"] as const) {
      if (checkpoint[field] === computed[field]) continue;
      const message = `The checkpoint of event ${seq} has the ${field} ${checkpoint[field]}, but the events give ${computed[field]}.`;
      throw new AuditError("root_differs", seq, message);
    }
    this.signedSeq = seq;
    this.firstUntrusted = trusted ? null : (this.firstUntrusted ?? checkpoint);
  }

  finish(): void {
    const { last, signedSeq } = this;
    if (signedSeq < last.seq) {
      const message = `No checkpoint signs events ${signedSeq + 1} to ${last.seq}: the one after them was removed, or they were added.`;
      throw new AuditError("signature_invalid", signedSeq + 1, message);
    }
    if (this.firstUntrusted) throw untrusted(this.firstUntrusted);
  }
}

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
