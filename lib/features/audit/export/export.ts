import type { Reader } from "@/db/database";
import { listDays } from "../signing/days";
import { type Checkpoint, EXPORT_FORMAT, type ExportFilter, type ExportLine } from "../signing/format";
import { listKeys } from "../signing/keys";
import { createProver } from "../signing/prove";
import { readTimestamp } from "../timestamps/stored";
import { contentSource, eventsAt, eventsBetween } from "./events";
import { selectSeqs } from "./select";

const CHUNK_CHARACTERS = 64 * 1024;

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

/** The log up to a checkpoint, as docs/audit-format.md describes it. It shows what is stored and judges nothing. */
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
