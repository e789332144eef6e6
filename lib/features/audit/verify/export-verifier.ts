import { LRUCache } from "lru-cache";
import { liftEvent } from "@/db/decode";
import { hashEvent, hashesNamedBy, type LogEvent, type StoredEvent } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import { AuditError, type Checkpoint, CONTENT_WINDOW, EXPORT_FORMAT, type ExportLine, type Trust } from "../signing/format";
import { type Coverage, FilteredLog, WholeLog } from "./coverage";
import { KeptHashes } from "./kept-hashes";
import { KeyRing } from "./key-ring";
import { TimestampVerifier } from "./timestamp-verifier";

const MAX_CONTENTS_PER_EVENT = 1000;

/**
 * What outside evidence says of a filtered export. It has no chain, so a receipt vouches only for its own event, and a kept or
 * timestamped root only for the events proved against it: neither reaches back as it does in a whole export.
 */
class FilteredLogLimits {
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
    throw new AuditError("history_rewritten", Math.max(firstSeq - 1, 1), message);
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
      "This export is filtered, so it proves the events in it but cannot show that nothing was left out.",
      unkept > 0 &&
        `No receipt or root that you kept covers ${unkept} of its ${events} events, so the key's holder could have rewritten them.`,
      unstamped > 0 && `No trusted timestamp shows when ${unstamped} of its ${events} events were written.`,
    ].filter((text) => text !== false);
  }
}

/** Checks that each event's content was given, unchanged, remembering only the most recently named hashes. */
class ContentWindow {
  private readonly named = new LRUCache<string, true>({ max: CONTENT_WINDOW });
  /** Since the last event: the hash that each line claims, and the one that it has. */
  private readonly given = new Map<string, string>();

  give(hash: string, value: unknown): void {
    if (this.given.has(hash)) throw new Error("its content was just given");
    if (this.given.size >= MAX_CONTENTS_PER_EVENT) throw new Error(`more than ${MAX_CONTENTS_PER_EVENT} contents come in a row`);
    this.given.set(hash, hashOf(value));
  }

  check(event: LogEvent): void {
    for (const [hash, computed] of this.given) {
      if (computed === hash) continue;
      throw new AuditError("content_changed", event.seq, `Content ${hash}, given for event ${event.seq}, hashes to ${computed}.`);
    }
    for (const hash of hashesNamedBy(event)) {
      if (!this.given.delete(hash) && !this.named.has(hash)) {
        throw new AuditError("content_missing", event.seq, `Event ${event.seq} names content ${hash}, which the export lacks.`);
      }
      this.named.set(hash, true);
    }
    this.requireAllNamed(event.seq);
  }

  requireAllNamed(seq: number | null): void {
    for (const hash of this.given.keys()) {
      throw new AuditError("content_changed", seq, `Content ${hash} was added: the event after it does not name it.`);
    }
  }
}

/** One pass over an export's lines. A line that fails throws an AuditError, and a misplaced line throws a plain Error. */
export class ExportVerifier {
  checked = 0;
  private coverage: Coverage | null = null;
  /** Only for a filtered export. */
  private evidence: FilteredLogLimits | null = null;
  private latest: Checkpoint | null = null;
  private ended = false;
  private readonly contents = new ContentWindow();
  private readonly keys: KeyRing;
  private readonly keptHashes: KeptHashes;
  private readonly stamps: TimestampVerifier;

  constructor(private readonly trust: Trust) {
    this.keys = new KeyRing(trust.trustedKeys ?? []);
    this.keptHashes = new KeptHashes(trust);
    this.stamps = new TimestampVerifier(trust.trustedAuthorities ?? []);
  }

  get nextSeq(): number | null {
    return this.ended ? null : (this.coverage?.nextSeq ?? null);
  }

  take(line: ExportLine): void {
    const { coverage } = this;
    if (this.ended) throw new Error("it comes after the export's last line");
    if (!coverage) this.begin(line);
    else if (!("kind" in line)) this.event(line, coverage);
    else if (line.kind === "content") this.contents.give(line.hash, line.value);
    else if (line.kind === "proof") coverage.proof(line.proof);
    else if (line.kind === "key") this.keys.add(line.key);
    else if (line.kind === "checkpoint") this.checkpoint(line.checkpoint, coverage);
    else if (line.kind === "timestamp") this.stamps.check(line, this.latest);
    else if (line.kind === "end") this.end(line.events, coverage);
    else throw new Error("it is a second header");
  }

  /** Gives what a record that holds still leaves unproved. */
  finish(): string[] {
    const { coverage, evidence, keptHashes, latest, trust } = this;
    if (!coverage) throw new AuditError("unreadable", null, "The file is empty.");
    if (!this.ended || !latest) {
      throw new AuditError("tail_cut", this.nextSeq, `The export stops after ${this.checked} events, before its last line.`);
    }
    return [
      !trust.trustedKeys?.length &&
        `No trusted key was given, so anyone could have signed this record. It is signed with the key ${latest.keyId}.`,
      ...(evidence?.notProved() ?? []),
      !evidence &&
        keptHashes.lastMatchedSeq < latest.seq &&
        `No receipt or checkpoint that you kept covers events ${keptHashes.lastMatchedSeq + 1} to ${latest.seq}, so the key's holder could have rewritten them.`,
      keptHashes.unmatchedCount > 0 &&
        `${keptHashes.unmatchedCount} of the receipts and checkpoints that you kept could not be checked, because their events are not in this export.`,
      !evidence && this.stamps.notProved(),
    ].filter((text) => text !== false);
  }

  private begin(line: ExportLine): void {
    if (!("kind" in line) || line.kind !== "header") throw new Error("an export begins with its header");
    if (line.format !== EXPORT_FORMAT) throw new Error(`its format is ${line.format}, and this version reads ${EXPORT_FORMAT}`);
    this.coverage = line.filter ? new FilteredLog() : new WholeLog();
    if (line.filter) this.evidence = new FilteredLogLimits(this.trust);
  }

  private event(event: StoredEvent, coverage: Coverage): void {
    const computed = hashEvent(event);
    if (computed !== event.hash) {
      const seq = coverage.nextSeq ?? event.seq;
      throw new AuditError(
        "event_changed",
        seq,
        `Event ${seq} was changed: it hashes to ${computed}, not to ${event.hash.slice(0, 80)}.`,
      );
    }
    coverage.event(event);
    this.contents.check(liftEvent(event));
    this.keptHashes.compare(event.seq, event.hash);
    if (this.latest) this.evidence?.event(event.hash, this.latest.root, this.stamps.covers(this.latest));
    this.checked++;
  }

  private checkpoint(checkpoint: Checkpoint, coverage: Coverage): void {
    coverage.checkpoint(checkpoint, this.keys.check(checkpoint));
    this.keptHashes.compareCheckpoint(checkpoint);
    this.evidence?.checkpoint(checkpoint);
    this.latest = checkpoint;
  }

  private end(events: number, coverage: Coverage): void {
    const { checked, latest } = this;
    if (events > checked) {
      const kind = coverage instanceof FilteredLog ? "event_missing" : "tail_cut";
      throw new AuditError(kind, coverage.nextSeq, `The export was written with ${events} events, and holds ${checked}.`);
    }
    coverage.finish();
    if (events < checked) throw new Error(`it counts ${events} events, and the export holds ${checked}`);
    if (!latest) throw new AuditError("signature_invalid", null, "The export has no checkpoint.");
    this.contents.requireAllNamed(null);
    this.keptHashes.requireNoneAfter(latest.seq);
    this.ended = true;
  }
}
