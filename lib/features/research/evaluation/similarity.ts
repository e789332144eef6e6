import type { Reader } from "@/db/database";
import { anyWordOf } from "@/lib/features/memory";

/** The baselines' retrieval: the gate's own index, words and ranking, with no look at what an item depends on. */
export async function mostSimilar(db: Reader, query: string, limit: number): Promise<string[]> {
  const match = anyWordOf(query);
  if (!match) return [];
  const rows = await db.all<{ id: string }>(
    `SELECT m.id FROM memory_search JOIN memory_items m ON m.seq = memory_search.rowid
     WHERE memory_search MATCH ? ORDER BY memory_search.rank, m.seq DESC LIMIT ?`,
    [match, limit],
  );
  return rows.map(({ id }) => id);
}
