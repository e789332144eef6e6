import { inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { hashesNamedBy } from "@/db/checks/contents";
import { decodeTexts, selectList } from "@/db/checks/damaged-text";
import type { Reader } from "@/db/database";
import { type EventRow, parseEvent } from "@/db/log";
import { messageOf, refusal } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import { CONTENT_WINDOW, type ExportLine } from "../signing/format";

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

export async function* eventsBetween(db: Reader, afterSeq: number, lastSeq: number): AsyncGenerator<LogEvent[]> {
  for (let after = afterSeq; after < lastSeq; after += EVENTS_PER_PAGE) {
    const to = Math.min(after + EVENTS_PER_PAGE, lastSeq);
    yield eventsOf(await db.all<EventRow>(`${SELECT} WHERE seq > ? AND seq <= ? ORDER BY seq`, [after, to]));
  }
}

export async function* eventsAt(db: Reader, seqs: readonly number[]): AsyncGenerator<LogEvent[]> {
  for (let start = 0; start < seqs.length; start += EVENTS_PER_PAGE) {
    const page = JSON.stringify(seqs.slice(start, start + EVENTS_PER_PAGE));
    yield eventsOf(await db.all<EventRow>(`${SELECT} WHERE seq IN (SELECT value FROM json_each(?)) ORDER BY seq`, [page]));
  }
}

/** Gives the content lines that must come before each event: those that a verifier no longer remembers. */
export function contentSource(db: Reader): (event: LogEvent) => Promise<ExportLine[]> {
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
