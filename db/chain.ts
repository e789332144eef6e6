import { messageOf } from "@/lib/core/errors";
import { decisionIdOf, type Envelope, hashEvent, type LogEvent } from "@/lib/core/events/events";
import { canonicalJson, GENESIS_HASH } from "@/lib/core/hash";
import type { Reader } from "./database";
import { liftEvent, storedEventOf } from "./decode";
import { type Findings, type LogFault, quoted } from "./findings";
import { findEventRows, type IndexedRow } from "./log";

const EVENTS_PER_PAGE = 500;

type Link = Pick<Envelope, "seq" | "at" | "hash">;
type Fault = [LogFault, string];

const START: Link = { seq: 0, at: "", hash: GENESIS_HASH };

/** Walks the log after `from` up to `headSeq`, noting each fault, and yields the events that can be read, a page at a time. */
export async function* walkChain(db: Reader, headSeq: number, findings: Findings, from?: Link): AsyncGenerator<LogEvent[]> {
  let last = from ?? START;
  let after = from?.seq ?? Number.MIN_SAFE_INTEGER;
  for (;;) {
    const rows = await findEventRows(db, { afterSeq: after, lastSeq: headSeq, limit: EVENTS_PER_PAGE });
    if (rows.length === 0) return;
    const events: LogEvent[] = [];
    for (const row of rows) {
      const event = checkRow(row, last, findings);
      if (event) events.push(event);
      last = row;
    }
    after = last.seq;
    yield events;
  }
}

/** Checks one event, and its links to the events on either side. */
export async function checkEventInPlace(db: Reader, seq: number, findings: Findings): Promise<LogEvent | null> {
  const rows = await findEventRows(db, { afterSeq: seq - 2, limit: 3 });
  const index = rows.findIndex((row) => row.seq === seq);
  const [before, row, after] = [rows[index - 1], rows[index], rows[index + 1]];
  if (!row) {
    note(seq, [["event_missing", "it is not in the log"]], findings);
    return null;
  }
  const event = checkRow(row, before ?? { ...START, seq: Math.max(0, seq - 2) }, findings);
  if (after) note(after.seq, linkFaults(after, row), findings);
  return event;
}

function note(seq: number, faults: readonly Fault[], findings: Findings): void {
  for (const [fault, words] of faults) findings.add({ kind: "log", fault, seq, message: `Event ${seq}: ${words}.` });
}

function checkRow(row: IndexedRow, last: Link, findings: Findings): LogEvent | null {
  const { event, faults } = readEvent(row);
  note(row.seq, [...linkFaults(row, last), ...faults], findings);
  return event;
}

function linkFaults(row: IndexedRow, last: Link): Fault[] {
  const faults: Fault[] = [];
  if (row.seq !== last.seq + 1)
    faults.push([row.seq > last.seq ? "event_missing" : "out_of_order", `expected event ${last.seq + 1} in its place`]);
  else if (row.prev !== last.hash)
    faults.push(["chain_broken", `its prev is ${row.prev}, but the hash before it is ${last.hash}`]);
  if (row.at < last.at) faults.push(["out_of_order", `its time ${row.at} is before ${last.at}, the time of event ${last.seq}`]);
  return faults;
}

function readEvent(row: IndexedRow): { event: LogEvent | null; faults: Fault[] } {
  const faults: Fault[] = [];
  try {
    const stored = storedEventOf(row);
    const computed = hashEvent(stored);
    if (computed !== row.hash) faults.push(["event_changed", `its hash is ${row.hash}, but it hashes to ${computed}`]);
    else if (JSON.stringify(stored.body) !== row.body && canonicalJson(stored.body) !== row.body)
      faults.push(["event_changed", "its body is not in RFC 8785 form"]);
    const event = liftEvent(stored);
    const named = decisionIdOf(event);
    if (named !== row.decisionId)
      faults.push(["event_changed", `its decision_id is ${quoted(row.decisionId)}, but its body names ${quoted(named)}`]);
    return { event, faults };
  } catch (error) {
    return { event: null, faults: [...faults, ["unreadable", `its body cannot be read (${messageOf(error)})`]] };
  }
}
