import type { Database } from "@/db/database";
import { readEventHeader, readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { Receipt } from "../signing/format";
import { type ChainCheck, takingTurn, walkEvents } from "./walk-events";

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
  const { checked, broken } = await takingTurn(() => walkEvents(db, from, to));
  return { checked, broken: broken && (!kept || broken.seq <= kept.seq) ? broken : kept };
}
