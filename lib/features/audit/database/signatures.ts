import type { Reader } from "@/db/database";
import { type EventHeader, findEventHeaders } from "@/db/log";
import { messageOf } from "@/lib/core/errors";
import { listCheckpoints } from "../signing/checkpoints";
import { listDays, listInterimCheckpoints } from "../signing/days";
import { AuditError, type Checkpoint, checkpointSchema, type Trust } from "../signing/format";
import { listSigningKeys } from "../signing/keys";
import { type InterimTimestamp, listInterimTimestamps, listTimestamps, type StoredTimestamp } from "../timestamps/stored";
import { WholeLog } from "../verify/coverage";
import { KeptHashes } from "../verify/kept-hashes";
import { KeyRing, untrusted } from "../verify/key-ring";
import { TimestampVerifier } from "../verify/timestamp-verifier";
import type { AuditBreak } from "./breaks";

const LINKS_PER_PAGE = 2000;

export interface Signatures {
  keys: KeyRing;
  /** In the order of the log. */
  checkpoints: Checkpoint[];
  timestamps: StoredTimestamp[];
  interimTimestamps: InterimTimestamp[];
}

export async function readKeyRing(db: Reader, trust: Trust): Promise<KeyRing> {
  const keys = new KeyRing(trust.trustedKeys ?? []);
  for (const key of await orUnreadable("A stored key", () => listSigningKeys(db))) keys.add(key);
  return keys;
}

export async function orUnreadable<Value>(name: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new AuditError("unreadable", null, `${name} cannot be read (${messageOf(error)}).`);
  }
}

export function wellFormed(checkpoint: Checkpoint): Checkpoint {
  if (checkpointSchema.safeParse(checkpoint).success) return checkpoint;
  throw new AuditError("unreadable", null, "A stored checkpoint lacks a field, or has one that is malformed.");
}

/** Turns a thrown AuditError into a result. */
export function asBreak(error: unknown): AuditBreak {
  if (!(error instanceof AuditError)) throw error;
  return { seq: error.seq, kind: error.kind, message: error.message };
}

/** Read this before the log's head, so that a checkpoint signed meanwhile is not taken for a cut tail. */
export async function readSignatures(db: Reader, trust: Trust): Promise<Signatures> {
  const stamps = { timestamps: await listTimestamps(db), interimTimestamps: await listInterimTimestamps(db) };
  const stored = await orUnreadable("A stored checkpoint", async () => [
    ...(await listDays(db)).map(({ checkpoint }) => checkpoint),
    ...(await listInterimCheckpoints(db)),
    ...(await listCheckpoints(db)).reverse(),
  ]);
  return { ...stamps, checkpoints: stored.map(wellFormed).sort((a, b) => a.seq - b.seq), keys: await readKeyRing(db, trust) };
}

async function* linksUpTo(db: Reader, lastSeq: number): AsyncGenerator<EventHeader[]> {
  for (let after = 0; after < lastSeq; after += LINKS_PER_PAGE) {
    yield await findEventHeaders(db, { afterSeq: after, lastSeq: Math.min(after + LINKS_PER_PAGE, lastSeq) });
  }
}

export const withOwnReceipt = (trust: Trust): Trust =>
  trust.lastSigned ? { ...trust, receipts: [...(trust.receipts ?? []), trust.lastSigned] } : trust;

export function unknownSignerNote(trust: Trust, latest: Checkpoint | undefined): string[] {
  if (!latest || trust.trustedKeys?.length) return [];
  return [`No trusted key was given, so anyone could have signed this record. It is signed with the key ${latest.keyId}.`];
}

export function requireNothingAfter(headSeq: number, checkpoints: readonly Checkpoint[], trust: Trust): void {
  const reached = [...checkpoints, ...(trust.checkpoints ?? []), ...(withOwnReceipt(trust).receipts ?? [])].find(
    ({ seq }) => seq > headSeq,
  );
  if (!reached) return;
  const source = "head" in reached ? "checkpoint" : "receipt";
  const message = `The log ends at event ${headSeq}, but a ${source} shows that it reached event ${reached.seq}: its last events were removed, or an older copy was restored.`;
  throw new AuditError("tail_cut", headSeq + 1, message);
}

/**
 * Builds each day's tree again up to `lastSeq`, and checks every checkpoint and receipt on the way, by the rules that an export
 * is held to. Unlike an export, a database may end in events that are not signed yet. Gives what is left unproved.
 */
export async function checkSignatures(
  db: Reader,
  { keys, checkpoints, timestamps, interimTimestamps }: Signatures,
  trust: Trust,
  { lastSeq, isHead }: { lastSeq: number; isHead: boolean },
): Promise<string[]> {
  const log = new WholeLog();
  const keptHashes = new KeptHashes(withOwnReceipt(trust));
  let firstUntrusted: Checkpoint | null = null;
  let next = 0;
  for await (const links of linksUpTo(db, lastSeq)) {
    for (const link of links) {
      log.event(link);
      keptHashes.compare(link.seq, link.hash);
      for (let checkpoint = checkpoints[next]; checkpoint?.seq === link.seq; checkpoint = checkpoints[++next]) {
        const trusted = keys.check(checkpoint);
        log.checkpoint(checkpoint, trusted);
        keptHashes.compareCheckpoint(checkpoint);
        firstUntrusted = trusted ? null : (firstUntrusted ?? checkpoint);
      }
    }
  }
  if (!isHead) return [];
  if (firstUntrusted) throw untrusted(firstUntrusted);
  requireNothingAfter(lastSeq, checkpoints, trust);
  const timestampVerifier = new TimestampVerifier(trust.trustedAuthorities ?? []);
  const lastOfDay = new Map(checkpoints.map((checkpoint) => [checkpoint.day, checkpoint]));
  // In the order of the log, in which a day's interim checkpoints come before its seal.
  const stamped = [
    ...interimTimestamps.map((stamp) => ({ stamp, checkpoint: checkpoints.find(({ seq }) => seq === stamp.lastSeq) })),
    ...timestamps.map((stamp) => ({ stamp, checkpoint: lastOfDay.get(stamp.day) })),
  ].sort((a, b) => (a.checkpoint?.seq ?? 0) - (b.checkpoint?.seq ?? 0));
  for (const { stamp, checkpoint } of stamped) timestampVerifier.check(stamp, checkpoint ?? null);
  const latest = checkpoints.at(-1);
  if (!latest && lastSeq > 0 && trust.trustedKeys?.length) {
    throw new AuditError("untrusted_key", 1, "A trusted key was given, but nothing in this log is signed: it has no checkpoint.");
  }
  const signedSeq = latest?.seq ?? 0;
  const keptSeq = [...(trust.checkpoints ?? []), ...(trust.receipts ?? [])].reduce((last, { seq }) => Math.max(last, seq), 0);
  return [
    ...unknownSignerNote(trust, latest),
    signedSeq < lastSeq && `No checkpoint signs events ${signedSeq + 1} to ${lastSeq} yet, so they could have been rewritten.`,
    keptSeq < lastSeq &&
      `No receipt or checkpoint that you kept covers events ${keptSeq + 1} to ${lastSeq}, so the key's holder could have rewritten them or removed later ones.`,
    timestampVerifier.notProved(),
  ].filter((text) => text !== false);
}
