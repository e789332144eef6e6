import type { Database, Reader } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import { decisionIdOf, type LogEvent } from "@/lib/core/events/events";
import type { Trust, Verification } from "../signing/format";
import { type Break, verificationOf } from "./breaks";
import { checkEventsBehind } from "./decision-inputs";
import { checkInclusion } from "./inclusion";
import { asBreak } from "./signatures";
import { checkVerdict } from "./verdicts";
import { changedDecisionRow, readDecisionRows, type StoredRow } from "./views";

const REST_OF_LOG =
  "That the rest of the log is intact: only this decision's events, their inputs and their neighbours were read.";

/** The rows name events too, so one that was removed or hidden from the index is still looked for. */
async function readOwn(db: Reader, decisionId: string): Promise<{ seqs: number[]; rows: StoredRow[] }> {
  const indexed = await db.all<{ seq: number }>("SELECT seq FROM events WHERE decision_id = ?", [decisionId]);
  const rows = await readDecisionRows(db, decisionId);
  const seqs = [...indexed, ...rows.map(({ row }) => row)].map((row) => row?.seq).filter((seq) => typeof seq === "number");
  return { seqs: [...new Set(seqs)].sort((a, b) => a - b), rows };
}

async function wrongVerdictAmong(db: Database, events: readonly LogEvent[]): Promise<Break | null> {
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
