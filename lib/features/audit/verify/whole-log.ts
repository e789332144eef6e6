import type { Envelope } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import type { Checkpoint } from "../signing/format";
import { MerkleStream } from "../signing/merkle";
import { AuditError } from "./audit-error";
import type { Coverage } from "./coverage";
import { untrusted } from "./key-ring";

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
