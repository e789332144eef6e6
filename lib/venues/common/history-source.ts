import type { History } from "@/lib/core/history/history";
import type { Clock } from "@/lib/core/time";
import type { Environment } from "./environment";

/** What a sync takes from the process that runs it. */
export interface SyncContext {
  env: Environment;
  clock: Clock;
  /** Rejects when `signal` is aborted. */
  sleep(ms: number): Promise<void>;
  signal: AbortSignal;
  onProgress(text: string): void;
}

export interface HistoryPage<Item, Cursor> {
  /** Oldest first. A sync may end after any page, so a page holds back what cannot be stored without the next. */
  items: Item[];
  /** Where to go on from, once this page and those before it are stored. */
  cursor: Cursor;
  /** What the venue no longer serves, in a sentence each. */
  gaps?: string[];
}

/** One account at a venue, read a page at a time. A cursor is plain JSON. */
export interface HistorySource<Item = unknown, Cursor = unknown> {
  venue: string;
  /** Of a history that has no fills to tell it. */
  currency: string;
  /** Whose history this is at the venue. It is never a key. */
  owner: string;
  pages(from: Cursor | null): AsyncIterable<HistoryPage<Item, Cursor>>;
  /** The cursor that reads everything again. */
  rewind(cursor: Cursor): Cursor | null;
  /** Goes through the reader of the venue's own files, so that a fill has one identity. */
  historyOf(items: Item[], from: Cursor | null): Promise<History>;
}
