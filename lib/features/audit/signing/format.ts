import type { Checkpoint, CheckpointBody, PublicKeyRecord } from "@/lib/core/events/audit";
import type { StoredEvent } from "@/lib/core/events/events";
import type { IsoTime } from "@/lib/core/time";

export type { Checkpoint, CheckpointBody, PublicKeyRecord };

export const EXPORT_FORMAT = 1;

/** An export repeats a content unless it is among this many that were named most recently. */
export const CONTENT_WINDOW = 50_000;

/** A UTC day that has ended. A day without events has no record. */
export interface DayRoot {
  /** YYYY-MM-DD. */
  day: string;
  firstSeq: number;
  lastSeq: number;
  /** The RFC 6962 root over the day's event hashes, in hex. */
  root: string;
  /** The root of the last day before it that has events; 64 zeros at first. */
  prevRoot: string;
}

/** What a reply to an agent carries: an event that the log held when it was answered. */
export interface Receipt {
  seq: number;
  hash: string;
}

/** Places one event in the tree of the checkpoint at `checkpointSeq`. Its leaf index is `eventSeq - firstSeq`. */
export interface InclusionProof {
  eventSeq: number;
  checkpointSeq: number;
  path: string[];
}

export interface ExportFilter {
  accounts?: string[];
  strategy?: string;
  decisionId?: string;
  /** From inclusive, to exclusive. */
  from?: IsoTime;
  to?: IsoTime;
}

/** Only an event's line has a `seq` of its own. */
export type ExportLine =
  | StoredEvent
  | { kind: "header"; format: number; filter: ExportFilter | null }
  | { kind: "key"; key: PublicKeyRecord }
  | { kind: "content"; hash: string; value: unknown }
  | { kind: "proof"; proof: InclusionProof }
  | { kind: "checkpoint"; checkpoint: Checkpoint }
  | { kind: "timestamp"; day: string; root: string; token: string }
  | { kind: "end"; events: number };

export type AuditBreakKind =
  | "unreadable"
  | "event_changed"
  | "event_missing"
  | "out_of_order"
  | "chain_broken"
  | "content_changed"
  | "content_missing"
  | "view_changed"
  | "verdict_differs"
  | "root_differs"
  | "proof_invalid"
  | "signature_invalid"
  | "untrusted_key"
  | "timestamp_invalid"
  | "tail_cut"
  | "history_rewritten";

export interface Verification {
  verified: boolean;
  /** How many events were checked. */
  checked: number;
  /** The `seq` at which the record first fails; null if it holds, or if the break belongs to no event. */
  firstBreakAt: number | null;
  break: { kind: AuditBreakKind; message: string; line?: number } | null;
  /** What this run could not establish, such as whose key signed it. */
  notProved: string[];
}

/** What the verifier brings from elsewhere. */
export interface Trust {
  /** Public keys, as PEM. */
  trustedKeys?: string[];
  checkpoints?: Checkpoint[];
  receipts?: Receipt[];
  /** For a database: the head that its own signer last signed. It is kept beside the key, so it proves nothing against the key's holder. */
  lastSigned?: Receipt;
  /** Certificates of timestamp authorities, as PEM. */
  trustedAuthorities?: string[];
}
