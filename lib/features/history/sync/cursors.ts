import type { Database } from "@/db/database";
import { refusal } from "@/lib/core/errors";

export interface SyncedAccount {
  account: string;
  venue: string;
  owner: string;
}

/** Refuses a second owner, whose fills would be matched against the first one's positions. */
export async function loadCursor<Cursor>(db: Database, { account, venue, owner }: SyncedAccount): Promise<Cursor | null> {
  const row = await db.get<{ venue: string; owner: string; cursor: string }>(
    "SELECT venue, owner, cursor FROM sync_cursors WHERE account = ?",
    [account],
  );
  if (!row) return null;
  if (row.venue === venue && row.owner === owner) return JSON.parse(row.cursor) as Cursor;
  throw refusal(
    "invalid_input",
    `The account "${account}" is synced from ${row.owner} at ${row.venue}. Name another with --account.`,
  );
}

export async function saveCursor(db: Database, { account, venue, owner }: SyncedAccount, cursor: unknown): Promise<void> {
  await db.commit([
    {
      sql: `INSERT INTO sync_cursors (account, venue, owner, cursor) VALUES (?, ?, ?, ?)
            ON CONFLICT (account) DO UPDATE SET cursor = excluded.cursor WHERE owner = excluded.owner`,
      args: [account, venue, owner, JSON.stringify(cursor)],
    },
  ]);
}
