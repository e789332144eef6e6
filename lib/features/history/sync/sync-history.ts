import { eq } from "drizzle-orm";
import { build, type Database } from "@/db/database";
import { syncCursors } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import { isRefusal, refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import type { Gate } from "@/lib/gate/gate";
import type { HistorySource, SyncContext } from "@/lib/venues/common/definition";
import { type ImportResult, importHistory } from "../import/import-history";

const MAX_RECORDS_PER_RUN = 100_000;

interface SourceRead<Cursor> {
  history: History;
  cursor: Cursor | null;
  /** Why it ended before the venue's newest fill, if it did. */
  stopped: string | null;
}

/** Reads on from a cursor. After a break it gives what came before, which is a true beginning of the history. */
async function readSource<Item, Cursor>(
  source: HistorySource<Item, Cursor>,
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

type SyncedAccount = Omit<typeof syncCursors.$inferSelect, "cursor">;

/** Refuses a second owner, whose fills would be matched against the first one's positions. */
async function loadCursor<Cursor>(db: Database, { account, venue, owner }: SyncedAccount): Promise<Cursor | null> {
  const [row] = await db.orm.select().from(syncCursors).where(eq(syncCursors.account, account));
  if (!row) return null;
  if (row.venue === venue && row.owner === owner) return JSON.parse(row.cursor) as Cursor;
  throw refusal(
    "invalid_input",
    `The account "${account}" is synced from ${row.owner} at ${row.venue}. Name another with --account.`,
  );
}

function saveCursor(db: Database, synced: SyncedAccount, cursor: unknown): Promise<void> {
  const set = { cursor: JSON.stringify(cursor) };
  const sameOwner = { target: syncCursors.account, set, setWhere: eq(syncCursors.owner, synced.owner) };
  return db.commit([
    build
      .insert(syncCursors)
      .values({ ...synced, ...set })
      .onConflictDoUpdate(sameOwner),
  ]);
}

export interface SyncRequest {
  /** The venue's name by default. */
  account?: string;
  dryRun?: boolean;
  /** Reads from the beginning, and not from where the last sync ended. */
  full?: boolean;
}

export interface SyncResult extends ImportResult {
  /** Why it ended before the venue's newest fill, or null. The next sync goes on from there. */
  stopped: string | null;
}

/** Imports what the venue has listed since the last sync. The cursor moves only after the import, so a crash skips nothing. */
export async function syncHistory<Item, Cursor>(
  gate: Gate,
  actor: Actor,
  source: HistorySource<Item, Cursor>,
  context: SyncContext,
  { account = source.venue, dryRun, full }: SyncRequest,
): Promise<SyncResult> {
  authorize(actor, "operate", account);
  const synced = { account, venue: source.venue, owner: source.owner };
  const saved = await loadCursor<Cursor>(gate.store.db, synced);
  const { history, cursor, stopped } = await readSource(source, full && saved ? source.rewind(saved) : saved, context);
  const result = await importHistory(gate, actor, { account, history, origin: "sync", dryRun });
  if (!dryRun && cursor !== null) await saveCursor(gate.store.db, synced, cursor);
  return { ...result, stopped };
}
