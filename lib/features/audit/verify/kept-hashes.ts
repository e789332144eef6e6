import { AuditError, type Checkpoint, type Trust } from "../signing/format";

interface KeptHash {
  hash: string;
  name: "receipt" | "checkpoint";
}

/** The receipts and checkpoints that someone kept. Each is a hash that the log once had, wherever it is now. */
export class KeptHashes {
  private readonly unmatched = new Map<number, KeptHash[]>();
  /** The last event that one of them vouched for. */
  lastMatchedSeq = 0;

  constructor(private readonly trust: Trust) {
    const add = (seq: number, keptHash: KeptHash): unknown =>
      this.unmatched.set(seq, [...(this.unmatched.get(seq) ?? []), keptHash]);
    for (const { seq, hash } of trust.receipts ?? []) add(seq, { hash, name: "receipt" });
    for (const { seq, head } of trust.checkpoints ?? []) add(seq, { hash: head, name: "checkpoint" });
  }

  get unmatchedCount(): number {
    return this.unmatched.size;
  }

  compare(seq: number, hash: string): void {
    const keptHashes = this.unmatched.get(seq);
    if (!keptHashes) return;
    const other = keptHashes.find((keptHash) => keptHash.hash !== hash);
    if (other) {
      const message = `Event ${seq} has the hash ${hash}, but the ${other.name} that was kept has ${other.hash}: the record was rewritten at or before it.`;
      throw new AuditError("history_rewritten", seq, message);
    }
    this.unmatched.delete(seq);
    this.lastMatchedSeq = Math.max(this.lastMatchedSeq, seq);
  }

  compareCheckpoint({ seq, head, root }: Checkpoint): void {
    this.compare(seq, head);
    const other = this.trust.checkpoints?.find((kept) => kept.seq === seq && kept.root !== root);
    if (!other) return;
    throw new AuditError(
      "history_rewritten",
      seq,
      `The root at event ${seq} is ${root}, but the checkpoint that was kept has ${other.root}.`,
    );
  }

  requireNoneAfter(headSeq: number): void {
    for (const [seq, [keptHash]] of this.unmatched) {
      if (seq <= headSeq) continue;
      const message = `The export ends at event ${headSeq}, but a ${keptHash?.name} shows that the log reached event ${seq}: its last events were removed, or the export was made earlier.`;
      throw new AuditError("tail_cut", headSeq + 1, message);
    }
  }
}
