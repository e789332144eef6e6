import { inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { hashesNamedBy } from "@/db/checks/contents";
import { decodeTexts, selectList } from "@/db/checks/damaged-text";
import type { Reader } from "@/db/database";
import { type EventRow, parseEvent } from "@/db/log";
import { messageOf, refusal } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import { listDays } from "../signing/days";
import { type Checkpoint, CONTENT_WINDOW, EXPORT_FORMAT, type ExportFilter, type ExportLine } from "../signing/format";
import { listKeys } from "../signing/keys";
import { createProver } from "../signing/prove";
import { readTimestamp } from "../timestamps/stored";

const CHUNK_CHARACTERS = 64 * 1024;

const EVENTS_PER_PAGE = 200;
const TEXTS = ["at", "type", "account", "body", "prev", "hash"];
const SELECT = `SELECT seq, ${selectList(TEXTS, TEXTS)} FROM events`;

function orDamaged<Value>(name: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw refusal("storage_unavailable", `${name} cannot be read (${messageOf(error)}). Run "countersign audit verify".`, error);
  }
}

const eventsOf = (rows: EventRow[]): LogEvent[] =>
  decodeTexts(rows, TEXTS).map((row) => orDamaged(`Event ${row.seq}`, () => parseEvent(row)));

async function* eventsBetween(db: Reader, afterSeq: number, lastSeq: number): AsyncGenerator<LogEvent[]> {
  for (let after = afterSeq; after < lastSeq; after += EVENTS_PER_PAGE) {
    const to = Math.min(after + EVENTS_PER_PAGE, lastSeq);
    yield eventsOf(await db.all<EventRow>(`${SELECT} WHERE seq > ? AND seq <= ? ORDER BY seq`, [after, to]));
  }
}

async function* eventsAt(db: Reader, seqs: readonly number[]): AsyncGenerator<LogEvent[]> {
  for (let start = 0; start < seqs.length; start += EVENTS_PER_PAGE) {
    const page = JSON.stringify(seqs.slice(start, start + EVENTS_PER_PAGE));
    yield eventsOf(await db.all<EventRow>(`${SELECT} WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq`, [page]));
  }
}

/** Gives the content lines that must come before each event: those that a verifier no longer remembers. */
function contentSource(db: Reader): (event: LogEvent) => Promise<ExportLine[]> {
  const named = new LRUCache<string, true>({ max: CONTENT_WINDOW });
  return async (event) => {
    const lines: ExportLine[] = [];
    for (const hash of hashesNamedBy(event)) {
      const isKnown = named.has(hash);
      named.set(hash, true);
      if (isKnown) continue;
      // Past the content cache: an export shows what is stored. What is not stored is left for the verifier to miss.
      const row = await db.get<{ deflated: Uint8Array }>("SELECT deflated FROM contents WHERE hash = ?", [hash]);
      if (!row) continue;
      const value: unknown = orDamaged(`Content ${hash}`, () => JSON.parse(inflateRawSync(row.deflated).toString()));
      lines.push({ kind: "content", hash, value });
    }
    return lines;
  };
}

const SEQS_PER_PAGE = 10_000;
const DECISIONS_PER_PAGE = 500;

const WITHIN = `(?1 IS NULL OR +events.account IN (SELECT value FROM json_each(?1)))
  AND (?2 IS NULL OR events.at >= ?2) AND (?3 IS NULL OR events.at < ?3)`;

const EVENTS = `SELECT seq FROM events WHERE ${WITHIN} AND seq > ?4 AND seq <= ?5 ORDER BY seq LIMIT ${SEQS_PER_PAGE}`;

const decisionsBy = (column: "id" | "strategy"): string => `SELECT seq, id FROM decisions JOIN events USING (seq)
  WHERE ${WITHIN} AND seq > ?4 AND seq <= ?5 AND decisions.${column} = ?6 AND (?7 IS NULL OR strategy = ?7)
  ORDER BY seq LIMIT ${DECISIONS_PER_PAGE}`;

/** A decision's own events, the snapshot that it saw with the readings behind it, and the mandates that judged it. */
const TRACES = `WITH own AS (SELECT seq, type, account, body FROM events WHERE decision_id IN (SELECT value FROM json_each(?1))),
  judged AS (SELECT account, body ->> 'snapshotId' AS snapshot, body ->> 'mandateVersion' AS version FROM own WHERE type = 'decision.judged'),
  seen AS (SELECT snapshots.seq FROM judged JOIN snapshots ON snapshots.id = judged.snapshot AND snapshots.account = judged.account)
  SELECT seq FROM own UNION SELECT seq FROM seen
  UNION SELECT reading.value FROM seen JOIN events USING (seq), json_each(events.body, '$.readings') AS reading
  UNION SELECT seq FROM judged JOIN mandates USING (account, version)`;

/** The `seq` of each event that a filter selects, in order, up to `headSeq`. */
async function selectSeqs(db: Reader, filter: ExportFilter, headSeq: number): Promise<number[]> {
  const { accounts, from, to, strategy, decisionId } = filter;
  const within = [accounts ? JSON.stringify(accounts) : null, from ?? null, to ?? null];
  const named = decisionId ?? strategy;
  const seqs: number[] = [];
  for (let after = 0; ; ) {
    const page = await (named === undefined
      ? db.all<{ seq: number; id?: string }>(EVENTS, [...within, after, headSeq])
      : db.all<{ seq: number; id?: string }>(decisionsBy(decisionId === undefined ? "strategy" : "id"), [
          ...within,
          after,
          headSeq,
          named,
          strategy ?? null,
        ]));
    const last = page.at(-1);
    if (!last) break;
    const rows = named === undefined ? page : await db.all<{ seq: number }>(TRACES, [JSON.stringify(page.map(({ id }) => id))]);
    for (const { seq } of rows) if (seq <= headSeq) seqs.push(seq);
    after = last.seq;
  }
  return seqs.sort((a, b) => a - b).filter((seq, index) => seq !== seqs[index - 1]);
}

async function* signedLines(db: Reader, checkpoint: Checkpoint): AsyncGenerator<ExportLine> {
  yield { kind: "checkpoint", checkpoint };
  const stamp = await readTimestamp(db, checkpoint.day);
  if (stamp?.root === checkpoint.root) yield { kind: "timestamp", day: stamp.day, root: stamp.root, token: stamp.token };
}

/** Each day's events, then its checkpoint. */
async function* wholeLog(db: Reader, checkpoints: Checkpoint[]): AsyncGenerator<ExportLine> {
  const contentsOf = contentSource(db);
  let [afterSeq, events] = [0, 0];
  for (const checkpoint of checkpoints) {
    for await (const page of eventsBetween(db, afterSeq, checkpoint.seq)) {
      for (const event of page) {
        for (const content of await contentsOf(event)) yield content;
        yield event;
      }
      events += page.length;
    }
    yield* signedLines(db, checkpoint);
    afterSeq = checkpoint.seq;
  }
  yield { kind: "end", events };
}

/** From the first day with a selected event: each day's checkpoint, then its selected events with their proofs. */
async function* selection(db: Reader, seals: Checkpoint[], latest: Checkpoint, filter: ExportFilter): AsyncGenerator<ExportLine> {
  const seqs = await selectSeqs(db, filter, latest.seq);
  const contentsOf = contentSource(db);
  const prove = createProver(db, latest);
  let events = 0;
  for (const checkpoint of [...seals.filter(({ seq }) => seq >= (seqs[0] ?? latest.seq)), latest]) {
    yield* signedLines(db, checkpoint);
    const start = events;
    while ((seqs[events] ?? Number.POSITIVE_INFINITY) <= checkpoint.seq) events++;
    for await (const page of eventsAt(db, seqs.slice(start, events))) {
      for (const event of page) {
        yield { kind: "proof", proof: (await prove(event.seq)).proof };
        for (const content of await contentsOf(event)) yield content;
        yield event;
      }
    }
  }
  yield { kind: "end", events };
}

/** The log up to a checkpoint, as docs/review/export-format.md describes it. It shows what is stored and judges nothing. */
export async function* exportLines(db: Reader, checkpoint: Checkpoint, filter?: ExportFilter | null): AsyncGenerator<ExportLine> {
  const narrowed = filter && Object.values(filter).some((value) => value !== undefined) ? filter : null;
  const seals = (await listDays(db)).filter(({ lastSeq }) => lastSeq < checkpoint.seq).map((day) => day.checkpoint);
  yield { kind: "header", format: EXPORT_FORMAT, filter: narrowed };
  for (const key of await listKeys(db)) yield { kind: "key", key };
  yield* narrowed ? selection(db, seals, checkpoint, narrowed) : wholeLog(db, [...seals, checkpoint]);
}

/** JSON Lines, in chunks of whole lines that are worth a write each. */
export async function* asJsonLines(lines: AsyncIterable<ExportLine>): AsyncGenerator<string> {
  let chunk = "";
  for await (const line of lines) {
    chunk += `${JSON.stringify(line)}\n`;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = "";
  }
  if (chunk) yield chunk;
}
