import { and, desc, eq, isNull, lt, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { ifGiven } from "@/db/filters";
import { mandates, memoryItems } from "@/db/schema";
import { memorySearch } from "@/db/views/memory";
import { type Actor, authorize } from "@/lib/core/actor";
import type { ExclusionCode } from "@/lib/core/memory/item";
import { excludesForeign } from "@/lib/core/memory/viewpoint";
import type { Mandate } from "@/lib/core/rules";
import { type IsoTime, iso } from "@/lib/core/time";
import { type ItemLine, LINE_COLUMNS, lapsesAt, visibleTo } from "./item-rows";
import type { MemoryFilter } from "./params";

export const MEMORY_PAGE_SIZE = 50;

export interface MemoryPage {
  items: (ItemLine & { lapses: ExclusionCode[] })[];
  /** The `before` of the next page. */
  older: number | null;
}

/** Every word, as a beginning; or the whole of an id or a source. Each word is quoted, so none is read as FTS5 syntax. */
function searchFor(query = ""): SQL | undefined {
  const words = query.split(/[\s\p{Cc}]+/u).filter(Boolean);
  if (words.length === 0) return undefined;
  const match = words.map((word) => `"${word.replaceAll('"', '""')}"*`).join(" ");
  return sql`(${memoryItems.seq} IN (SELECT ${memorySearch.rowid} FROM ${memorySearch} WHERE ${memorySearch} MATCH ${match})
    OR ${words.join(" ")} IN (${memoryItems.id}, ${memoryItems.source}))`;
}

async function excludedForeignAt(db: Database, account: string, asOf?: IsoTime): Promise<boolean> {
  const [inForce] = await db.orm
    .select({ hash: mandates.hash })
    .from(mandates)
    .where(and(eq(mandates.account, account), ifGiven(lte, mandates.at, asOf)))
    .orderBy(desc(mandates.version))
    .limit(1);
  return inForce !== undefined && excludesForeign(await readContent<Mandate>(db, inForce.hash));
}

/** Newest first. With `asOf`: what had been recorded by then, as it stood then. */
export async function listMemory(db: Database, actor: Actor, filter: MemoryFilter & { nowMs: number }): Promise<MemoryPage> {
  const { q, account, kind, state, asOf, before, nowMs } = filter;
  authorize(actor, "read", account);
  const guarded = account !== undefined && (await excludedForeignAt(db, account, asOf)) ? account : undefined;
  const lapses = lapsesAt(db, asOf ?? iso(nowMs), guarded);
  const where = and(
    visibleTo(actor),
    searchFor(q),
    account === undefined ? undefined : or(eq(memoryItems.owner, account), isNull(memoryItems.owner)),
    kind === "claim" ? isNull(memoryItems.kind) : ifGiven(eq, memoryItems.kind, kind),
    state && (state === "current" ? eq : ne)(lapses, ""),
    ifGiven(lte, memoryItems.recordedAt, asOf),
    ifGiven(lt, memoryItems.seq, before),
  );
  const rows = await db.orm
    .select({ ...LINE_COLUMNS, lapses })
    .from(memoryItems)
    .where(where)
    .orderBy(desc(memoryItems.seq))
    .limit(MEMORY_PAGE_SIZE + 1);
  const items = rows.slice(0, MEMORY_PAGE_SIZE);
  return { items, older: rows.length > items.length ? (items.at(-1)?.seq ?? null) : null };
}
