import { and, desc, eq, isNull, ne, type Placeholder, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { prepared } from "@/db/filters";
import { memoryItems } from "@/db/schema";
import { memorySearch } from "@/db/views/memory";
import type { JudgedItem } from "@/lib/core/memory/item";
import type { Viewpoint } from "@/lib/core/memory/viewpoint";
import { DEFAULT_RECALL_LIMIT } from "@/lib/core/messages/memory";
import { isShutOut, NOT_EXCLUDED, VIEW, viewValues } from "./conditions";
import { loadItems } from "./items";
import { judgeRecords } from "./judge";

/** Of the account's own and unbound items, and as many again of other accounts' and of other agents'. */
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

const GROUPS = { eligible: 0, contextOnly: 1, excluded: 2, otherAccount: 3, otherAgent: 4 };

const findCandidates = prepared(({ orm }) => {
  const group = sql<number>`CASE WHEN ${ne(memoryItems.account, VIEW.account)} THEN ${GROUPS.otherAccount}
    WHEN ${isShutOut(memoryItems)} THEN ${GROUPS.otherAgent}
    WHEN ${NOT_EXCLUDED} THEN iif(${eq(memoryItems.kind, "decision")}, ${GROUPS.contextOnly}, ${GROUPS.eligible})
    ELSE ${GROUPS.excluded} END`;
  // Drizzle has no MATERIALIZED. The limit has the same effect: SQLite searches once, and not once for each group.
  const matches = orm.$with("matches").as(
    orm
      .select({ seq: memoryItems.seq, rank: memorySearch.rank, group: group.as("grp") })
      .from(memorySearch)
      .crossJoin(memoryItems)
      .where(
        and(
          eq(memoryItems.seq, memorySearch.rowid),
          sql`${memorySearch} MATCH ${sql.placeholder("match")}`,
          isNull(memoryItems.basis),
        ),
      )
      .limit(Number.MAX_SAFE_INTEGER),
  );
  // Each group has a limit of its own, so that none can crowd out another.
  const bestOf = (group: number, limit: number | Placeholder) =>
    orm
      .select({ seq: matches.seq })
      .from(matches)
      .where(eq(matches.group, group))
      .orderBy(matches.rank, desc(matches.seq))
      .limit(limit)
      .as("best");
  return orm
    .with(matches)
    .select()
    .from(bestOf(GROUPS.eligible, sql.placeholder("limit")))
    .unionAll(orm.select().from(bestOf(GROUPS.contextOnly, sql.placeholder("limit"))))
    .unionAll(orm.select().from(bestOf(GROUPS.excluded, MAX_EXCLUDED)))
    .unionAll(orm.select().from(bestOf(GROUPS.otherAccount, MAX_EXCLUDED)))
    .unionAll(orm.select().from(bestOf(GROUPS.otherAgent, MAX_EXCLUDED)));
});

interface Search {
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
  const rows = await findCandidates(db).all({ ...viewValues(view), match, limit });
  const seqs = rows.map(({ seq }) => seq);
  return judgeRecords(db, await loadItems(db, seqs), view);
}
