import { and, desc, eq, gt, inArray, isNotNull, lt, or, type SQL } from "drizzle-orm";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { type DecisionRecord, loadSnapshotRecord } from "@/db/decision-record";
import { findEvents } from "@/db/log";
import { decisions, shownCalls } from "@/db/schema";
import type { IsoTime } from "@/lib/core/time";

export const MAX_READINGS_LISTED = 50;
const REPLY_CHARACTERS_LISTED = 4000;

export interface TracedCall {
  seq: number;
  at: IsoTime;
  tool: string;
  args: string;
  /** All of a short reply, or how a long one begins. */
  reply: string;
  replyBytes: number;
  isWhole: boolean;
  /** Its figures are part of the snapshot seen. */
  inSnapshot: boolean;
  /** The code with which the proxy turned the call down. Its reason is then the reply. */
  refusedAs: string | null;
}

export interface Readings {
  /** Oldest first. */
  calls: TracedCall[];
  /** There were more since the agent's last proposal than are listed. */
  isCut: boolean;
}

async function seqsSinceLastProposal(db: Database, { account, proposed, events }: DecisionRecord): Promise<number[]> {
  const earlierIn = (table: typeof shownCalls | typeof decisions): SQL | undefined =>
    and(eq(table.account, account), eq(table.agent, proposed.agent), lt(table.seq, events[0]?.seq ?? 0));
  const rows = await db.orm
    .select({ seq: shownCalls.seq })
    .from(shownCalls)
    .where(earlierIn(shownCalls))
    .orderBy(desc(shownCalls.seq))
    .limit(MAX_READINGS_LISTED + 1);
  const oldest = rows.at(-1);
  if (!oldest) return [];
  // After a refusal the agent tries again on the same research, so its readings count until a proposal gets through.
  const gotThrough = or(inArray(decisions.verdict, ["allowed", "resized", "no_trade"]), isNotNull(decisions.holdStatus));
  const [previous] = await db.orm
    .select({ seq: decisions.seq })
    .from(decisions)
    .where(and(earlierIn(decisions), gt(decisions.seq, oldest.seq), eq(decisions.kind, "proposal"), gotThrough))
    .orderBy(desc(decisions.seq))
    .limit(1);
  return rows.map(({ seq }) => seq).filter((seq) => seq > (previous?.seq ?? 0));
}

/** The readings and refused calls that led up to a decision, and any earlier one whose figures it still rested on. */
export async function loadReadings(db: Database, record: DecisionRecord): Promise<Readings> {
  const { snapshotId, circumstances } = record.judged;
  const snapshot = snapshotId && circumstances.snapshot === "seen" ? await loadSnapshotRecord(db, snapshotId) : null;
  const used = snapshot?.taken.readings ?? [];
  const recent = await seqsSinceLastProposal(db, record);
  const seqs = [...used, ...recent.slice(0, MAX_READINGS_LISTED)];
  const calls: TracedCall[] = [];
  for (const { seq, body: call } of await findEvents(db, { seqs, types: ["reading.shown", "call.refused"] })) {
    const isRefused = "reason" in call;
    const reply = isRefused ? call.reason : await readContent<string>(db, call.reply);
    calls.push({
      seq,
      at: call.time,
      tool: call.tool,
      args: await readContent<string>(db, call.args),
      reply: reply.slice(0, REPLY_CHARACTERS_LISTED).replace(/\p{Cs}$/u, ""),
      replyBytes: Buffer.byteLength(reply),
      isWhole: (isRefused || !call.cut) && reply.length <= REPLY_CHARACTERS_LISTED,
      inSnapshot: used.includes(seq),
      refusedAs: isRefused ? call.code : null,
    });
  }
  return { calls, isCut: recent.length > MAX_READINGS_LISTED };
}
