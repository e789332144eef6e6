import type { Reader } from "@/db/database";
import { isRefusal, messageOf } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import { verifyProof } from "../signing/checkpoint";
import { checkpointCovering } from "../signing/checkpoints";
import type { Checkpoint, Trust } from "../signing/format";
import { createProver, type Proved } from "../signing/prove";
import { Fault } from "../verify/fault";
import { untrusted } from "../verify/key-ring";
import { Witnesses } from "../verify/witnesses";
import { everyWitness, orUnreadable, readKeyRing, requireNothingAfter, wellFormed, whoseRecord } from "./signatures";

async function meetKept(db: Reader, trust: Trust): Promise<void> {
  const witnesses = new Witnesses(trust);
  for (const { seq } of [...(trust.checkpoints ?? []), ...(trust.receipts ?? [])]) {
    const event = await db.get<{ hash: string }>("SELECT hash FROM events WHERE seq = ?", [seq]);
    if (event) witnesses.meet(seq, event.hash);
  }
  requireNothingAfter((await db.get<{ seq: number | null }>("SELECT max(seq) AS seq FROM events"))?.seq ?? 0, [], trust);
}

async function requireIncluded({ seq, hash }: LogEvent, prove: (seq: number) => Promise<Proved>): Promise<void> {
  const { proof, checkpoint } = await prove(seq).catch((error: unknown) => {
    throw isRefusal(error, "state_unavailable") ? new Fault("proof_invalid", seq, messageOf(error)) : error;
  });
  if (verifyProof(hash, proof, checkpoint)) return;
  const message = `The proof of event ${seq} does not lead to the root signed at event ${checkpoint.seq}: it, or another event of ${checkpoint.day}, was rewritten.`;
  throw new Fault("proof_invalid", seq, message);
}

/** Proves each event, given in the log's order, against the signed checkpoint that covers it. Gives what is left unproved. */
export async function checkInclusion(db: Reader, events: readonly LogEvent[], trust: Trust): Promise<string[]> {
  await meetKept(db, everyWitness(trust));
  let signed: { checkpoint: Checkpoint; prove: (seq: number) => Promise<Proved> } | undefined;
  for (const event of events) {
    if (!signed || event.seq > signed.checkpoint.seq) {
      const checkpoint = await orUnreadable("A stored checkpoint", () => checkpointCovering(db, event.seq));
      if (!checkpoint) {
        const unsigned = `That its events from ${event.seq} on were not rebuilt: no checkpoint signs them yet.`;
        return [...whoseRecord(trust, signed?.checkpoint), unsigned];
      }
      if (!(await readKeyRing(db, trust)).check(wellFormed(checkpoint))) throw untrusted(checkpoint);
      signed = { checkpoint, prove: createProver(db, checkpoint) };
    }
    await requireIncluded(event, signed.prove);
  }
  return whoseRecord(trust, signed?.checkpoint);
}
