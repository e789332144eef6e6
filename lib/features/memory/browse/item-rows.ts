import { and, eq, exists, gt, isNull, lte, not, or, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Database } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { memoryItems } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import type { ExclusionCode } from "@/lib/core/memory/item";
import type { IsoTime } from "@/lib/core/time";
import { isForeignTo } from "../items/conditions";

const EXCERPT_CHARACTERS = 240;

/** An item as a row of a list shows it. */
export type ItemLine = Pick<typeof memoryItems.$inferSelect, Exclude<keyof typeof LINE_COLUMNS, "excerpt">> & { excerpt: string };

export const LINE_COLUMNS = {
  ...columnsOf(memoryItems, "seq", "id", "kind", "basis", "source", "observedAt", "owner", "symbol"),
  excerpt: sql<string>`substr(${memoryItems.text}, 1, ${EXCERPT_CHARACTERS}) || iif(length(${memoryItems.text}) > ${EXCERPT_CHARACTERS}, '…', '')`,
};

/** A claim can be handed to one account and be about another, so both must be within reach. */
export function visibleTo({ accounts }: Actor): SQL | undefined {
  if (!accounts) return undefined;
  return and(...[memoryItems.owner, memoryItems.account].map((column) => or(isNull(column), among(column, accounts))));
}

const later = alias(memoryItems, "later");

/**
 * The codes that exclude an item for every account at a time, or for `guarded`, an account whose mandate excludes foreign items.
 * The other codes need a snapshot.
 */
export function lapsesAt(db: Database, time: IsoTime, guarded?: string): SQL<ExclusionCode[]> {
  const supersedes = and(
    eq(later.supersedesSeq, memoryItems.seq),
    lte(later.recordedAt, time),
    lte(later.observedAt, time),
    guarded === undefined ? undefined : not(isForeignTo(guarded, later)),
  );
  const lapses = {
    superseded: exists(db.orm.select({ seq: later.seq }).from(later).where(supersedes)),
    retired: lte(memoryItems.retiredAt, time),
    expired: lte(memoryItems.effectiveUntil, time),
    not_yet_effective: gt(memoryItems.effectiveFrom, time),
    after_cutoff: or(gt(memoryItems.observedAt, time), gt(memoryItems.recordedAt, time)),
    other_agent: guarded === undefined ? sql`FALSE` : isForeignTo(guarded, memoryItems),
  } satisfies Partial<Record<ExclusionCode, SQL>>;
  const codes = Object.entries(lapses).map(([code, applies]) => sql`iif(${applies}, ${`${code} `}, '')`);
  return sql.join(codes, sql` || `).mapWith((text: string) => text.split(" ").filter(Boolean) as ExclusionCode[]);
}

export interface LinkedLine extends ItemLine {
  /** The first item that superseded it. */
  successorSeq: number | null;
  successorId: string | null;
}

/** By seq. Items outside the actor's reach are missing. */
export async function loadLines(db: Database, actor: Actor, seqs: number[]): Promise<Map<number, LinkedLine>> {
  if (seqs.length === 0) return new Map();
  const successor = alias(memoryItems, "successor");
  const firstSuccessor = db.orm
    .select({ seq: later.seq })
    .from(later)
    .where(eq(later.supersedesSeq, memoryItems.seq))
    .orderBy(sql`max(${later.observedAt}, ${later.recordedAt})`, later.seq)
    .limit(1);
  const rows = await db.orm
    .select({ ...LINE_COLUMNS, successorSeq: successor.seq, successorId: successor.id })
    .from(memoryItems)
    .leftJoin(successor, eq(successor.seq, firstSuccessor))
    .where(and(among(memoryItems.seq, seqs), visibleTo(actor)));
  return new Map(rows.map((row) => [row.seq, row]));
}
