import { z } from "zod";
import { describeProblems, problemsOf } from "@/lib/core/errors";
import type { Checkpoint, CheckpointBody, PublicKeyRecord } from "@/lib/core/events/audit";
import type { StoredEvent } from "@/lib/core/events/events";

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

const hash = z.string().regex(/^[0-9a-f]{64}$/, "expected 64 lower-case hex digits");
const seq = z.int().positive();
const time = z.iso.datetime({ precision: 3 });
const signature = z.base64().max(100);
const MAX_PROOF_LENGTH = 64;

export const checkpointSchema = z.strictObject({
  v: z.literal(1),
  seq,
  head: hash,
  day: z.iso.date(),
  firstSeq: seq,
  root: hash,
  prevRoot: hash,
  signedAt: time,
  keyId: hash,
  signature,
});

export const keptReceiptSchema = z.object({ seq, hash });

/** Loose about each value, since the hash covers it; strict about keys, since one more would not be covered. */
const eventSchema = z.strictObject({
  seq: z.int(),
  at: z.string(),
  type: z.string(),
  account: z.string().nullable(),
  body: z.looseObject({}),
  prev: z.string(),
  hash: z.string(),
});

const filterSchema = z.strictObject({
  accounts: z.array(z.string()).optional(),
  strategy: z.string().optional(),
  decisionId: z.string().optional(),
  /** From inclusive, to exclusive. */
  from: z.string().optional(),
  to: z.string().optional(),
});
export type ExportFilter = z.output<typeof filterSchema>;

const keySchema = z.strictObject({
  keyId: hash,
  publicKey: z.string().max(1000),
  endorsedBy: z.strictObject({ keyId: hash, signature }).optional(),
});

/** Places one event in the tree of the checkpoint at `checkpointSeq`. Its leaf index is `eventSeq - firstSeq`. */
const proofSchema = z.strictObject({ eventSeq: seq, checkpointSeq: seq, path: z.array(hash).max(MAX_PROOF_LENGTH) });
export type InclusionProof = z.output<typeof proofSchema>;

const otherSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("header"), format: z.int(), filter: filterSchema.nullable() }),
  z.strictObject({ kind: z.literal("key"), key: keySchema }),
  z.strictObject({ kind: z.literal("content"), hash, value: z.unknown() }),
  z.strictObject({ kind: z.literal("proof"), proof: proofSchema }),
  z.strictObject({ kind: z.literal("checkpoint"), checkpoint: checkpointSchema }),
  z.strictObject({ kind: z.literal("timestamp"), day: z.iso.date(), root: hash, token: z.string() }),
  z.strictObject({ kind: z.literal("end"), events: z.int().nonnegative() }),
]);

/** Only an event's line has a `seq` of its own. */
export type ExportLine = StoredEvent | z.output<typeof otherSchema>;

/** Gives back the very value that it was given, so that what is hashed is what was read. */
export function asExportLine(value: unknown): ExportLine {
  const isOther = typeof value === "object" && value !== null && "kind" in value;
  const { error } = (isOther ? otherSchema : eventSchema).safeParse(value);
  if (error) throw new Error(describeProblems(problemsOf(error)));
  return value as ExportLine;
}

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

/** The first thing wrong with an export. It is thrown to stop the check, and never leaves `verifyExport`. */
export class AuditError extends Error {
  constructor(
    readonly kind: AuditBreakKind,
    readonly seq: number | null,
    message: string,
  ) {
    super(message);
  }
}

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
