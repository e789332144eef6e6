import type { Database } from "@/db/database";
import { allOf, type Condition } from "@/db/filters";
import { type Actor, authorize } from "@/lib/core/actor";
import type { ExclusionCode } from "@/lib/core/memory/item";
import { iso } from "@/lib/core/time";
import { ITEMS_AT_MOMENT, type ItemLine, LAPSE_CODES, LINE_COLUMNS, visibleTo, withLapses } from "./item-rows";
import type { MemoryFilter } from "./params";

export const MEMORY_PAGE_SIZE = 50;

export interface MemoryPage {
  items: (ItemLine & { lapses: ExclusionCode[] })[];
  /** The `before` of the next page. */
  older: number | null;
}

/** Every word, as a beginning; or the whole of an id or a source. Each word is quoted, so none is read as FTS5 syntax. */
function searchFor(query = ""): Condition {
  const words = query.split(/[\s\p{Cc}]+/u).filter(Boolean);
  const match = words.map((word) => `"${word.replaceAll('"', '""')}"*`).join(" ") || undefined;
  const whole = words.join(" ");
  return ["(m.seq IN (SELECT rowid FROM memory_search WHERE memory_search MATCH ?) OR ? IN (m.id, m.source))", match, whole];
}

/** Newest first. With `asOf`: what had been recorded by then, as it stood then. */
export async function listMemory(db: Database, actor: Actor, filter: MemoryFilter & { nowMs: number }): Promise<MemoryPage> {
  const { q, account, kind, state, asOf, before, nowMs } = filter;
  authorize(actor, "read", account);
  const { where, args } = allOf([
    visibleTo(actor),
    searchFor(q),
    ["(m.owner = ? OR m.owner IS NULL)", account],
    ["coalesce(m.kind, 'claim') = ?", kind],
    [`iif(${LAPSE_CODES} = '', 'current', 'lapsed') = ?`, state],
    ["m.recorded_at <= ?", asOf],
    ["m.seq < ?", before],
  ]);
  const rows = await db.all<ItemLine & { lapses: string }>(
    `SELECT ${LINE_COLUMNS}, ${LAPSE_CODES} AS lapses FROM ${ITEMS_AT_MOMENT}
     WHERE ${where} ORDER BY m.seq DESC LIMIT ${MEMORY_PAGE_SIZE + 1}`,
    [asOf ?? iso(nowMs), ...args],
  );
  const items = rows.slice(0, MEMORY_PAGE_SIZE).map(withLapses);
  return { items, older: rows.length > items.length ? (items.at(-1)?.seq ?? null) : null };
}
