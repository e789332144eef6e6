import { type Actor, authorize } from "@/lib/core/actor";
import type { Gate } from "@/lib/gate/gate";
import { type ImportResult, importHistory } from "../import/import-history";
import { loadCursor, saveCursor } from "./cursors";
import { readSource } from "./read-source";
import type { Source, SyncContext } from "./source";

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
  source: Source<Item, Cursor>,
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
