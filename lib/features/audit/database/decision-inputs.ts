import { checkEventInPlace } from "@/db/checks/chain";
import { checkContent, checkNamedContentsExist, hashesNamedBy } from "@/db/checks/contents";
import { Findings } from "@/db/checks/findings";
import type { Reader } from "@/db/database";
import type { LogEvent } from "@/lib/core/events/events";
import { type Break, placeProblem } from "./breaks";

/** The snapshot that a verdict saw, the readings behind that, and the mandate that judged it. */
async function seqsBehind(db: Reader, event: LogEvent): Promise<number[]> {
  if (event.type === "snapshot.taken") return event.body.readings ?? [];
  if (event.type !== "decision.judged") return [];
  const rows = await db.all<{ seq: number }>(
    "SELECT seq FROM snapshots WHERE account = ?1 AND id = ?2 UNION SELECT seq FROM mandates WHERE account = ?1 AND version = ?3",
    [event.account, event.body.snapshotId, event.body.mandateVersion],
  );
  return rows.map(({ seq }) => seq);
}

/** Past the content cache, which would still hold what was stored before an edit. */
async function checkContentsOf(db: Reader, event: LogEvent, findings: Findings): Promise<void> {
  await checkNamedContentsExist(db, [event], findings);
  for (const hash of hashesNamedBy(event)) {
    const row = await db.get<{ deflated: Uint8Array }>("SELECT deflated FROM contents WHERE hash = ?", [hash]);
    if (row) checkContent(hash, row.deflated, findings);
  }
}

/** Checks these events and those that they rest on, each in its place in the chain and with its content. */
export async function checkEventsBehind(
  db: Reader,
  own: readonly number[],
): Promise<{ events: LogEvent[]; found: Break | null }> {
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
