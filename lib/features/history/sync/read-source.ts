import { isRefusal } from "@/lib/core/errors";
import type { History } from "../trades/history";
import type { Source, SyncContext } from "./source";

const MAX_RECORDS_PER_RUN = 100_000;

export interface SourceRead<Cursor> {
  history: History;
  cursor: Cursor | null;
  /** Why it ended before the venue's newest fill, if it did. */
  stopped: string | null;
}

/** Reads on from a cursor. After a break it gives what came before, which is a true beginning of the history. */
export async function readSource<Item, Cursor>(
  source: Source<Item, Cursor>,
  from: Cursor | null,
  { signal, onProgress }: SyncContext,
): Promise<SourceRead<Cursor>> {
  const items: Item[] = [];
  const gaps: string[] = [];
  let cursor = from;
  let stopped: string | null = null;
  try {
    for await (const page of source.pages(from)) {
      for (const item of page.items) items.push(item);
      gaps.push(...(page.gaps ?? []));
      cursor = page.cursor;
      if (page.items.length > 0) onProgress(`Read ${items.length} records.`);
      if (items.length < MAX_RECORDS_PER_RUN) continue;
      stopped = `One run reads about ${MAX_RECORDS_PER_RUN} records.`;
      break;
    }
  } catch (error) {
    if (!signal.aborted && (items.length === 0 || !isRefusal(error))) throw error;
    stopped = isRefusal(error) ? error.message : "It was interrupted.";
  }
  const { venue, currency } = source;
  const history: History =
    items.length > 0
      ? await source.historyOf(items, from)
      : { format: venue, venue, currency, fills: [], repeats: 0, skipped: {} };
  return { history: { ...history, gaps: [...(history.gaps ?? []), ...gaps] }, cursor, stopped };
}
