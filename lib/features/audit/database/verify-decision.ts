import { checkEventInPlace } from "@/db/chain";
import { checkContent, checkNamedContentsExist } from "@/db/checks/contents";
import { readDeflated } from "@/db/contents";
import type { Database, Reader } from "@/db/database";
import { seqsBehind } from "@/db/decision-record";
import { Findings } from "@/db/findings";
import { findEventRows, readEventHeader, readHead } from "@/db/log";
import type { Actor } from "@/lib/core/actor";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { decisionIdOf, hashesNamedBy, type LogEvent } from "@/lib/core/events/events";
import { requireReadableDecision } from "@/lib/features/decisions";
import { verifyProof } from "../signing/checkpoint";
import { checkpointCovering } from "../signing/checkpoints";
import { createProver, type Proved } from "../signing/day-tree";
import { AuditError, type Checkpoint, type Trust, type Verification } from "../signing/format";
import { KeptHashes } from "../verify/kept-hashes";
import { untrusted } from "../verify/key-ring";
import { type AuditBreak, placeProblem, verificationOf } from "./breaks";
import {
  asBreak,
  orUnreadable,
  readKeyRing,
  requireNothingAfter,
  unknownSignerNote,
  wellFormed,
  withOwnReceipt,
} from "./signatures";
import { checkVerdict } from "./verdicts";
import { changedDecisionRow, readDecisionRows, type StoredRow } from "./views";

async function compareKept(db: Reader, trust: Trust): Promise<void> {
  const keptHashes = new KeptHashes(trust);
  for (const { seq } of [...(trust.checkpoints ?? []), ...(trust.receipts ?? [])]) {
    const event = await readEventHeader(db, seq);
    if (event) keptHashes.compare(seq, event.hash);
  }
  requireNothingAfter((await readHead(db)).seq, [], trust);
}

async function requireIncluded({ seq, hash }: LogEvent, prove: (seq: number) => Promise<Proved>): Promise<void> {
  const { proof, checkpoint } = await prove(seq).catch((error: unknown) => {
    throw isRefusal(error, "state_unavailable") ? new AuditError("proof_invalid", seq, messageOf(error)) : error;
  });
  if (verifyProof(hash, proof, checkpoint)) return;
  const message = `The proof of event ${seq} does not lead to the root signed at event ${checkpoint.seq}: it, or another event of ${checkpoint.day}, was rewritten.`;
  throw new AuditError("proof_invalid", seq, message);
}

/** Proves each event, given in the log's order, against the signed checkpoint that covers it. Gives what is left unproved. */
async function checkInclusion(db: Reader, events: readonly LogEvent[], trust: Trust): Promise<string[]> {
  await compareKept(db, withOwnReceipt(trust));
  let signed: { checkpoint: Checkpoint; prove: (seq: number) => Promise<Proved> } | undefined;
  for (const event of events) {
    if (!signed || event.seq > signed.checkpoint.seq) {
      const checkpoint = await orUnreadable("A stored checkpoint", () => checkpointCovering(db, event.seq));
      if (!checkpoint) {
        const unsigned = `No checkpoint signs this decision's events from ${event.seq} on yet, so they could have been rewritten.`;
        return [...unknownSignerNote(trust, signed?.checkpoint), unsigned];
      }
      if (!(await readKeyRing(db, trust)).check(wellFormed(checkpoint))) throw untrusted(checkpoint);
      signed = { checkpoint, prove: createProver(db, checkpoint) };
    }
    await requireIncluded(event, signed.prove);
  }
  return unknownSignerNote(trust, signed?.checkpoint);
}

/** Past the content cache, which would still hold what was stored before an edit. */
async function checkContentsOf(db: Reader, event: LogEvent, findings: Findings): Promise<void> {
  await checkNamedContentsExist(db, [event], findings);
  for (const hash of hashesNamedBy(event)) {
    const deflated = await readDeflated(db, hash);
    if (deflated !== undefined) checkContent(hash, deflated, findings);
  }
}

/** Checks these events and those that they rest on, each in its place in the chain and with its content. */
async function checkEventsBehind(db: Reader, own: readonly number[]): Promise<{ events: LogEvent[]; found: AuditBreak | null }> {
  const events: LogEvent[] = [];
  const findings = new Findings();
  const seqs = new Set(own);
  for (const seq of seqs) {
    const event = await checkEventInPlace(db, seq, findings);
    if (event && findings.count === 0) await checkContentsOf(db, event, findings);
    const [problem] = findings.listed;
    if (problem?.kind === "content") return { events, found: { seq, kind: problem.fault, message: problem.message } };
    if (problem) return { events, found: await placeProblem(db, problem) };
    if (!event) continue;
    events.push(event);
    for (const earlier of await seqsBehind(db, event)) seqs.add(earlier);
  }
  return { events: events.sort((a, b) => a.seq - b.seq), found: null };
}

const REST_OF_LOG =
  "The rest of the log was not checked: only this decision's events, their inputs and their neighbours were read.";

/** The rows name events too, so one that was removed or hidden from the index is still looked for. */
async function readOwn(db: Reader, decisionId: string): Promise<{ seqs: number[]; rows: StoredRow[] }> {
  const indexed = await findEventRows(db, { decisionIds: [decisionId] });
  const rows = await readDecisionRows(db, decisionId);
  const seqs = [...indexed, ...rows.map(({ row }) => row)].map((row) => row?.seq).filter((seq) => typeof seq === "number");
  return { seqs: [...new Set(seqs)].sort((a, b) => a - b), rows };
}

async function wrongVerdictAmong(db: Database, events: readonly LogEvent[]): Promise<AuditBreak | null> {
  const proposed = events.find((event) => event.type === "decision.proposed")?.body ?? null;
  for (const event of events) {
    const found = event.type === "decision.judged" ? await checkVerdict(db, proposed, event) : null;
    if (found) return found;
  }
  return null;
}

/**
 * Checks one decision: its events and those it rests on, their content, their proofs against signed checkpoints, its rows, and
 * its verdicts. The caller decides who may see it.
 */
export async function verifyDecision(db: Database, decisionId: string, trust: Trust = {}): Promise<Verification> {
  const { seqs, rows } = await db.readConsistently((reader) => readOwn(reader, decisionId));
  if (seqs.length === 0) throw refusal("not_found", "There is no such decision.");
  const { events, found: damage } = await checkEventsBehind(db, seqs);
  const signed = damage ?? (await checkInclusion(db, events, trust).catch(asBreak));
  if (!Array.isArray(signed)) return verificationOf(signed, events.length, []);
  const own = events.filter((event) => decisionIdOf(event) === decisionId);
  const found = (await changedDecisionRow(decisionId, own, rows)) ?? (await wrongVerdictAmong(db, own));
  return verificationOf(found, events.length, found ? [] : [...signed, REST_OF_LOG]);
}

export async function verifyTrace(
  db: Database,
  actor: Actor,
  { id, trust }: { id: string; trust: Trust },
): Promise<Verification> {
  await requireReadableDecision(db, actor, id);
  return verifyDecision(db, id, trust);
}
