import type { Reader } from "@/db/database";
import { messageOf } from "@/lib/core/errors";
import { decisionIdOf, type Envelope, hashEvent, type LogEvent } from "@/lib/core/events";
import { canonicalJson, GENESIS_HASH } from "@/lib/core/hash";
import { decodeTexts, selectList } from "./damaged-text";
import { type Findings, quoted } from "./findings";

const EVENTS_PER_PAGE = 500;
const TEXTS = ["at", "type", "account", "body", "prev", "hash", "decision_id"];
const PAGE = `SELECT seq, ${selectList(TEXTS, TEXTS)} FROM events WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ${EVENTS_PER_PAGE}`;

type Row = Envelope & { type: string; body: string; decision_id: string | null };
type Link = Pick<Envelope, "seq" | "at" | "hash">;

/** Walks the log up to `headSeq`, noting each fault, and yields the events that can be read, a page at a time. */
export async function* walkChain(db: Reader, headSeq: number, findings: Findings): AsyncGenerator<LogEvent[]> {
  let last: Link = { seq: 0, at: "", hash: GENESIS_HASH };
  let after = Number.MIN_SAFE_INTEGER;
  for (;;) {
    const rows = decodeTexts(await db.all<Row>(PAGE, [after, headSeq]), TEXTS);
    if (rows.length === 0) return;
    const events: LogEvent[] = [];
    for (const row of rows) {
      const { event, faults } = readEvent(row);
      for (const fault of [...linkFaults(row, last), ...faults]) {
        findings.add({ kind: "log", seq: row.seq, message: `Event ${row.seq}: ${fault}.` });
      }
      if (event) events.push(event);
      last = row;
    }
    after = last.seq;
    yield events;
  }
}

function linkFaults(row: Row, last: Link): string[] {
  const faults: string[] = [];
  if (row.seq !== last.seq + 1) faults.push(`expected event ${last.seq + 1} in its place`);
  else if (row.prev !== last.hash) faults.push(`its prev is ${row.prev}, but the hash before it is ${last.hash}`);
  if (row.at < last.at) faults.push(`its time ${row.at} is before ${last.at}, the time of event ${last.seq}`);
  return faults;
}

function readEvent({ decision_id: decisionId, body: json, ...envelope }: Row): { event: LogEvent | null; faults: string[] } {
  try {
    const event = { ...envelope, body: JSON.parse(json) } as LogEvent;
    const faults: string[] = [];
    const computed = hashEvent(event);
    if (computed !== event.hash) faults.push(`its hash is ${event.hash}, but it hashes to ${computed}`);
    else if (JSON.stringify(event.body) !== json && canonicalJson(event.body) !== json)
      faults.push("its body is not in RFC 8785 form");
    const named = decisionIdOf(event);
    if (named !== decisionId) faults.push(`its decision_id is ${quoted(decisionId)}, but its body names ${quoted(named)}`);
    return { event, faults };
  } catch (error) {
    return { event: null, faults: [`its body cannot be read (${messageOf(error)})`] };
  }
}
