import type { Reader } from "@/db/database";
import type { JudgedItem } from "@/lib/core/memory/item";
import type { Viewpoint } from "@/lib/core/memory/viewpoint";
import { DEFAULT_RECALL_LIMIT } from "@/lib/core/messages/memory";
import { NOT_EXCLUDED, viewArgs, WITH_VIEW } from "./conditions";
import { loadItems } from "./items";
import { judgeRecords } from "./judge";

/** Of the account's own and unbound items, and as many again of other accounts'. */
export const MAX_EXCLUDED = 20;
const MAX_QUERY_WORDS = 32;
const FILLER = new Set("a an and are as at be by for from i in is it my of on or that the this to was what with".split(" "));

/** Any of the words may match. Each is quoted, so none is read as FTS5 syntax. */
export function anyWordOf(query: string): string | undefined {
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu))];
  const telling = words.filter((word) => !FILLER.has(word));
  const terms = (telling.length > 0 ? telling : words).slice(0, MAX_QUERY_WORDS);
  return terms.map((word) => `"${word}"`).join(" OR ") || undefined;
}

// Each group has a limit of its own, so that none can crowd out another.
const CANDIDATES = `${WITH_VIEW},
  matches AS MATERIALIZED (
    SELECT m.seq, memory_search.rank AS score,
      CASE WHEN m.account <> v.account THEN 3 WHEN ${NOT_EXCLUDED} THEN m.kind = 'decision' ELSE 2 END AS grp
    FROM v CROSS JOIN memory_search CROSS JOIN memory_items m ON m.seq = memory_search.rowid
    WHERE memory_search MATCH ? AND m.basis IS NULL)
  ${[0, 1, 2, 3]
    .map((group) => `SELECT * FROM (SELECT seq FROM matches WHERE grp = ${group} ORDER BY score, seq DESC LIMIT ?)`)
    .join(" UNION ALL ")}`;

export interface Search {
  query: string;
  /** Of eligible items, and of context-only ones. */
  limit?: number;
}

/**
 * The items that match, judged: the eligible, then the context-only, then the excluded, each best first.
 * The excluded include other accounts' items, which are for the record and never for an agent.
 */
export async function retrieve(db: Reader, view: Viewpoint, search: Search): Promise<JudgedItem[]> {
  const { query, limit = DEFAULT_RECALL_LIMIT } = search;
  const match = anyWordOf(query);
  if (!match) return [];
  const rows = await db.all<{ seq: number }>(CANDIDATES, [...viewArgs(view), match, limit, limit, MAX_EXCLUDED, MAX_EXCLUDED]);
  const seqs = rows.map(({ seq }) => seq);
  return judgeRecords(db, await loadItems(db, seqs), view);
}
