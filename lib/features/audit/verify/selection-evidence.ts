import type { Checkpoint, Trust } from "../signing/format";
import { Fault } from "./fault";

/**
 * What outside evidence says of a filtered export. It has no chain, so a receipt vouches only for its own event, and a kept or
 * timestamped root only for the events proved against it: neither reaches back as it does in a whole export.
 */
export class SelectionEvidence {
  private readonly kept: readonly Checkpoint[];
  private readonly keptRoots: Set<string>;
  private readonly keptHashes: Set<string>;
  private readonly counts = { events: 0, unkept: 0, unstamped: 0 };

  constructor({ checkpoints = [], receipts = [] }: Trust) {
    this.kept = checkpoints;
    this.keptRoots = new Set(checkpoints.flatMap(({ root, prevRoot }) => [root, prevRoot]));
    this.keptHashes = new Set([...checkpoints.map(({ head }) => head), ...receipts.map(({ hash }) => hash)]);
  }

  /** Every checkpoint of a day names the same day before it, whenever it was signed. */
  checkpoint({ day, firstSeq, prevRoot }: Checkpoint): void {
    const other = this.kept.find((kept) => kept.day === day && kept.prevRoot !== prevRoot);
    if (!other) return;
    const message = `The root before ${day} is ${prevRoot}, but the checkpoint that was kept has ${other.prevRoot}: the record was rewritten before that day.`;
    throw new Fault("history_rewritten", Math.max(firstSeq - 1, 1), message);
  }

  /** Call it once the event is proved against `root`. */
  event(hash: string, root: string, isStamped: boolean): void {
    this.counts.events++;
    if (!this.keptRoots.has(root) && !this.keptHashes.has(hash)) this.counts.unkept++;
    if (!isStamped) this.counts.unstamped++;
  }

  notProved(): string[] {
    const { events, unkept, unstamped } = this.counts;
    return [
      "That nothing was left out: this export is filtered, and proves only the events in it.",
      unkept > 0 &&
        `That the key's holder did not rewrite ${unkept} of its ${events} events: neither their receipts nor the roots that prove them were kept.`,
      unstamped > 0 && `When ${unstamped} of its ${events} events were written: their days have no trusted timestamp.`,
    ].filter((text) => text !== false);
  }
}
