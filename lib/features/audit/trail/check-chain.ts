import type { Database } from "@/db/database";
import { readEventHeader, readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import { verifyCheckpoint } from "../signing/checkpoint";
import { readDay, type SealedDay } from "../signing/days";
import type { DayRoot, Receipt } from "../signing/format";
import { listSigningKeys } from "../signing/keys";
import { MerkleStream } from "../signing/merkle";
import { readTimestamp } from "../timestamps/stored";
import { type ChainCheck, longWalks, walkEvents } from "./walk-events";

const MAX_EVENTS = 500_000;

interface ChainRange {
  from?: number;
  to?: number;
  /** One that the caller kept. Without it, a chain that was cut or rebuilt still holds. */
  receipt?: Receipt;
}

async function receiptBreak(db: Database, { seq, hash }: Receipt, headSeq: number): Promise<ChainCheck["broken"]> {
  if (seq > headSeq)
    return { seq: headSeq + 1, reason: `The log ends at event ${headSeq}, but the receipt is for event ${seq}.` };
  if ((await readEventHeader(db, seq))?.hash === hash) return null;
  return { seq, reason: `Event ${seq} is not the one in the receipt: it, or an event before it, was rewritten.` };
}

/** The chain runs through every account, so the answer holds only counts and sequence numbers. */
export async function checkAuditChain(db: Database, actor: Actor, range: ChainRange): Promise<ChainCheck> {
  authorize(actor, "read");
  const head = (await readHead(db)).seq;
  const from = range.from ?? 1;
  const to = Math.min(range.to ?? head, head);
  if (from > (range.to ?? from)) throw refusal("invalid_input", "from_seq: it is after to_seq.");
  const kept = range.receipt ? await receiptBreak(db, range.receipt, head) : null;
  if (from > head) {
    if (kept) return { checked: 0, broken: kept };
    throw refusal("invalid_input", `from_seq: the log ends at event ${head}.`);
  }
  if (to - from >= MAX_EVENTS) {
    throw refusal("too_large", `to_seq: one call checks at most ${MAX_EVENTS} events, and the log has ${head}. Give a range.`);
  }
  const { checked, broken } = await longWalks.run(() => walkEvents(db, from, to));
  return { checked, broken: broken && (!kept || broken.seq <= kept.seq) ? broken : kept };
}

interface DayCheck {
  day: DayRoot | null;
  recomputed: string | null;
  leaves: number;
  /** As stored, in base64. It is not verified here. */
  token: string | null;
  /** Null if it holds. */
  fault: string | null;
}

const NOT_SEALED = "There is no root for that date: the day has not ended, is not sealed yet, or had no events.";

async function isAsSigned(db: Database, { checkpoint, ...stored }: SealedDay): Promise<boolean> {
  const { day, firstSeq, seq: lastSeq, root, prevRoot } = checkpoint;
  if (hashOf(stored) !== hashOf({ day, firstSeq, lastSeq, root, prevRoot })) return false;
  return (await listSigningKeys(db)).some(({ publicKey }) => verifyCheckpoint(checkpoint, publicKey));
}

/** A day spans every account, so the answer holds only hashes, counts and sequence numbers. */
export async function checkAuditDay(db: Database, actor: Actor, { date }: { date: string }): Promise<DayCheck> {
  authorize(actor, "read");
  const day = await readDay(db, date);
  if (!day) return { day, recomputed: null, leaves: 0, token: null, fault: NOT_SEALED };

  const tree = new MerkleStream();
  const { broken } = await longWalks.run(() => walkEvents(db, day.firstSeq, day.lastSeq, (hash) => tree.add(hash)));
  const found = { day, leaves: tree.size, token: (await readTimestamp(db, date))?.token ?? null };
  if (broken) return { ...found, recomputed: null, fault: broken.reason };
  const recomputed = tree.root();
  if (recomputed !== day.root)
    return { ...found, recomputed, fault: "The root computed from the day's events differs from the stored root." };
  return {
    ...found,
    recomputed,
    fault: (await isAsSigned(db, day)) ? null : "The day's stored record differs from the checkpoint that was signed.",
  };
}
