import { setImmediate } from "node:timers/promises";
import type { Reader } from "@/db/database";
import { type EventRow, storedEventOf } from "@/db/decode";
import { findEventRows, readEventHeader } from "@/db/log";
import { concurrencyLimit } from "@/lib/core/concurrency";
import { hashEvent } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";

const EVENTS_PER_PAGE = 200;
const MAX_WALKS = 2;

/** `reason` never quotes the event, which may belong to an account that the caller does not reach. */
export interface ChainCheck {
  checked: number;
  broken: { seq: number; reason: string } | null;
}

/** Null if its body is no longer JSON. */
export function hashAgain(row: EventRow): string | null {
  try {
    return hashEvent(storedEventOf(row));
  } catch {
    return null;
  }
}

/** Hashes the events `from` to `to` again, and follows their links from the event before, up to the first break. */
export async function walkEvents(db: Reader, from: number, to: number, onHash?: (hash: string) => void): Promise<ChainCheck> {
  let seq = from;
  const broken = (fault: string, at = seq): ChainCheck => ({
    checked: seq - from,
    broken: { seq: at, reason: `Event ${at} ${fault}.` },
  });
  let prev = from === 1 ? GENESIS_HASH : (await readEventHeader(db, from - 1))?.hash;
  if (prev === undefined) return broken("is missing", from - 1);
  while (seq <= to) {
    const last = Math.min(to, seq + EVENTS_PER_PAGE - 1);
    const rows = await findEventRows(db, { afterSeq: seq - 1, lastSeq: last });
    for (const row of rows) {
      if (row.seq !== seq) break;
      if (hashAgain(row) !== row.hash) return broken("does not match its hash");
      if (row.prev !== prev) return broken("does not follow the event before it");
      onHash?.(row.hash);
      prev = row.hash;
      seq += 1;
    }
    if (seq <= last) return broken("is missing");
    // Lets the console's queries run in between.
    await setImmediate();
  }
  return { checked: seq - from, broken: null };
}

/** Long walks share a thread with the console, so a caller cannot pile them up. */
export const longWalks = concurrencyLimit(MAX_WALKS, `${MAX_WALKS} checks of the log are already running. Try again shortly.`);
