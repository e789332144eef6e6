import { inflateRawSync } from "node:zlib";
import { and, between, eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { readDeflated } from "@/db/contents";
import type { Reader } from "@/db/database";
import { seqsBehind } from "@/db/decision-record";
import { liftEvent, storedEventOf } from "@/db/decode";
import { ifGiven } from "@/db/filters";
import { type EventFilter, findEventHeaders, findEventRows } from "@/db/log";
import { decisions } from "@/db/schema";
import { messageOf, refusal } from "@/lib/core/errors";
import type { LogEvent, StoredEvent } from "@/lib/core/events/events";
import { hashesNamedBy } from "@/lib/core/events/events";
import { createProver } from "../signing/day-tree";
import { listDays, listInterimCheckpoints } from "../signing/days";
import { type Checkpoint, CONTENT_WINDOW, EXPORT_FORMAT, type ExportFilter, type ExportLine } from "../signing/format";
import { listSigningKeys } from "../signing/keys";
import { listInterimTimestamps, readTimestamp } from "../timestamps/stored";

const CHUNK_CHARACTERS = 64 * 1024;

const EVENTS_PER_PAGE = 200;

function orDamaged<Value>(name: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw refusal("storage_unavailable", `${name} cannot be read (${messageOf(error)}). Run "countersign audit verify".`, error);
  }
}

const readStored = async (db: Reader, filter: EventFilter): Promise<StoredEvent[]> =>
  (await findEventRows(db, filter)).map((row) => orDamaged(`Event ${row.seq}`, () => storedEventOf(row)));

const lifted = (event: StoredEvent): LogEvent => orDamaged(`Event ${event.seq}`, () => liftEvent(event));

async function* eventsBetween(db: Reader, afterSeq: number, lastSeq: number): AsyncGenerator<StoredEvent[]> {
  for (let after = afterSeq; after < lastSeq; after += EVENTS_PER_PAGE) {
    yield readStored(db, { afterSeq: after, lastSeq: Math.min(after + EVENTS_PER_PAGE, lastSeq) });
  }
}

async function* eventsAt(db: Reader, seqs: readonly number[]): AsyncGenerator<StoredEvent[]> {
  for (let start = 0; start < seqs.length; start += EVENTS_PER_PAGE) {
    yield readStored(db, { seqs: seqs.slice(start, start + EVENTS_PER_PAGE) });
  }
}

/** Gives the content lines that must come before each event: those that a verifier no longer remembers. */
function contentSource(db: Reader): (event: StoredEvent) => Promise<ExportLine[]> {
  const named = new LRUCache<string, true>({ max: CONTENT_WINDOW });
  return async (event) => {
    const lines: ExportLine[] = [];
    for (const hash of hashesNamedBy(lifted(event))) {
      const isKnown = named.has(hash);
      named.set(hash, true);
      if (isKnown) continue;
      // Past the content cache: an export shows what is stored. What is not stored is left for the verifier to miss.
      const deflated = await readDeflated(db, hash);
      if (deflated === undefined) continue;
      const value: unknown = orDamaged(`Content ${hash}`, () => JSON.parse(inflateRawSync(deflated).toString()));
      lines.push({ kind: "content", hash, value });
    }
    return lines;
  };
}

const SEQS_PER_PAGE = 10_000;
const DECISIONS_PER_PAGE = 500;

/** The decisions' own events, the snapshots that they saw with the readings behind those, and the mandates that judged them. */
async function seqsOfTraces(db: Reader, decisionIds: readonly string[]): Promise<number[]> {
  const seqs: number[] = [];
  for (let events = await readStored(db, { decisionIds }); events.length > 0; ) {
    const behind: number[] = [];
    for (const event of events) {
      seqs.push(event.seq);
      behind.push(...(await seqsBehind(db, lifted(event))));
    }
    // Only earlier events are followed, so that a forged reference cannot lead round in a circle.
    const newest = events.at(-1)?.seq ?? 0;
    events = await readStored(db, { seqs: behind.filter((seq) => seq < newest) });
  }
  return seqs;
}

/** The next page of what a filter selects, and the `seq` after which the following page starts. Null at the end. */
async function selectPage(
  db: Reader,
  filter: ExportFilter,
  afterSeq: number,
  lastSeq: number,
): Promise<{ seqs: number[]; next: number } | null> {
  const { accounts, from, to, strategy, decisionId } = filter;
  if (strategy === undefined && decisionId === undefined) {
    const seqs = (await findEventHeaders(db, { accounts, from, to, afterSeq, lastSeq, limit: SEQS_PER_PAGE })).map(
      ({ seq }) => seq,
    );
    const next = seqs.at(-1);
    return next === undefined ? null : { seqs, next };
  }
  const named = await db.orm
    .select({ seq: decisions.seq, id: decisions.id })
    .from(decisions)
    .where(
      and(
        between(decisions.seq, afterSeq + 1, lastSeq),
        ifGiven(eq, decisions.id, decisionId),
        ifGiven(eq, decisions.strategy, strategy),
      ),
    )
    .orderBy(decisions.seq)
    .limit(DECISIONS_PER_PAGE);
  const next = named.at(-1)?.seq;
  if (next === undefined) return null;
  const within = new Set(
    (await findEventHeaders(db, { accounts, from, to, seqs: named.map(({ seq }) => seq) })).map(({ seq }) => seq),
  );
  const ids = named.filter(({ seq }) => within.has(seq)).map(({ id }) => id);
  return { seqs: await seqsOfTraces(db, ids), next };
}

/** The `seq` of each event that a filter selects, in order, up to `headSeq`. */
async function selectSeqs(db: Reader, filter: ExportFilter, headSeq: number): Promise<number[]> {
  const seqs: number[] = [];
  for (let page = await selectPage(db, filter, 0, headSeq); page; page = await selectPage(db, filter, page.next, headSeq)) {
    for (const seq of page.seqs) if (seq <= headSeq) seqs.push(seq);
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
  const interimStamps = new Map((await listInterimTimestamps(db)).map((stamp) => [stamp.root, stamp]));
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
    const stamp = interimStamps.get(checkpoint.root);
    if (stamp) yield { kind: "timestamp", day: stamp.day, root: stamp.root, token: stamp.token };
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
  for (const key of await listSigningKeys(db)) yield { kind: "key", key };
  if (narrowed) return yield* selection(db, seals, checkpoint, narrowed);
  // A filtered export has room for only one checkpoint of a day.
  const interim = (await listInterimCheckpoints(db)).filter(({ seq }) => seq < checkpoint.seq);
  yield* wholeLog(db, [...[...interim, ...seals].sort((a, b) => a.seq - b.seq), checkpoint]);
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
