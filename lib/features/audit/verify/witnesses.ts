import type { Checkpoint, Trust } from "../signing/format";
import { Fault } from "./fault";

interface Witness {
  hash: string;
  name: "receipt" | "checkpoint";
}

/** The receipts and checkpoints that someone kept. Each is a hash that the log once had, wherever it is now. */
export class Witnesses {
  private readonly unmet = new Map<number, Witness[]>();
  /** The last event that one of them vouched for. */
  lastMetSeq = 0;

  constructor(private readonly trust: Trust) {
    const add = (seq: number, witness: Witness): unknown => this.unmet.set(seq, [...(this.unmet.get(seq) ?? []), witness]);
    for (const { seq, hash } of trust.receipts ?? []) add(seq, { hash, name: "receipt" });
    for (const { seq, head } of trust.checkpoints ?? []) add(seq, { hash: head, name: "checkpoint" });
  }

  get unmetCount(): number {
    return this.unmet.size;
  }

  meet(seq: number, hash: string): void {
    const witnesses = this.unmet.get(seq);
    if (!witnesses) return;
    const other = witnesses.find((witness) => witness.hash !== hash);
    if (other) {
      const message = `Event ${seq} has the hash ${hash}, but the ${other.name} that was kept has ${other.hash}: the record was rewritten at or before it.`;
      throw new Fault("history_rewritten", seq, message);
    }
    this.unmet.delete(seq);
    this.lastMetSeq = Math.max(this.lastMetSeq, seq);
  }

  meetCheckpoint({ seq, head, root }: Checkpoint): void {
    this.meet(seq, head);
    const other = this.trust.checkpoints?.find((kept) => kept.seq === seq && kept.root !== root);
    if (!other) return;
    throw new Fault(
      "history_rewritten",
      seq,
      `The root at event ${seq} is ${root}, but the checkpoint that was kept has ${other.root}.`,
    );
  }

  requireNoneAfter(headSeq: number): void {
    for (const [seq, [witness]] of this.unmet) {
      if (seq <= headSeq) continue;
      const message = `The export ends at event ${headSeq}, but a ${witness?.name} shows that the log reached event ${seq}: its tail was cut, or the export is the older of the two.`;
      throw new Fault("tail_cut", headSeq + 1, message);
    }
  }
}
