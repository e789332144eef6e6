import { and, desc, eq, lt, lte, type SQL, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { columnsOf, ifGiven, withinReach } from "@/db/filters";
import { findEvents } from "@/db/log";
import { decisions, memoryItems, memoryUses } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { type IsoTime, iso } from "@/lib/core/time";
import { lapsesAt, visibleTo } from "./item-rows";
import { MEMORY_PAGE_SIZE } from "./list-memory";
import type { ItemView } from "./params";

/** How many items of a chain are shown in each direction. */
const CHAIN_REACH = 20;

const LINK_COLUMNS = columnsOf(memoryItems, "seq", "id", "text", "source", "recordedAt", "supersedesSeq");
type ChainLink = Pick<typeof memoryItems.$inferSelect, keyof typeof LINK_COLUMNS>;

const DECISION_COLUMNS = columnsOf(decisions, "seq", "id", "at", "account", "agent", "evidence", "verdict", "summary");

/** An item supersedes only one with the same account binding, so whoever may see one link may see all. */
async function chainOf(db: Database, seq: number, asOf?: IsoTime): Promise<{ chain: ChainLink[]; chainIsCut: boolean }> {
  const follow = (step: SQL): Promise<ChainLink[]> => {
    const links = sql`SELECT ${memoryItems.seq}, ${memoryItems.supersedesSeq} FROM ${memoryItems}`;
    // Drizzle has no recursive queries.
    const inChain = sql`${memoryItems.seq} IN (WITH RECURSIVE link (seq, earlier) AS (
      ${links} WHERE ${eq(memoryItems.seq, seq)}
      UNION ALL ${links} JOIN link ON ${and(step, ifGiven(lte, memoryItems.recordedAt, asOf))} LIMIT ${CHAIN_REACH + 2}
    ) SELECT seq FROM link)`;
    return db.orm.select(LINK_COLUMNS).from(memoryItems).where(inChain).orderBy(memoryItems.seq);
  };
  const earlier = await follow(eq(memoryItems.seq, sql`link.earlier`));
  const later = await follow(eq(memoryItems.supersedesSeq, sql`link.seq`));
  return {
    // Oldest first, with the item itself.
    chain: [...earlier.slice(-CHAIN_REACH - 1), ...later.slice(1, CHAIN_REACH + 1)],
    chainIsCut: Math.max(earlier.length, later.length) > CHAIN_REACH + 1,
  };
}

/** `olderUses` is the `before` of the next page. */
async function usesOf(db: Database, actor: Actor, seq: number, view: ItemView) {
  const where = and(
    eq(memoryUses.itemSeq, seq),
    eq(decisions.id, memoryUses.decisionId),
    withinReach(actor, decisions.account),
    ifGiven(lte, decisions.at, view.asOf),
    ifGiven(lt, decisions.seq, view.before),
  );
  const rows = await db.orm
    .select({ ...DECISION_COLUMNS, standing: memoryUses.standing })
    .from(memoryUses)
    .crossJoin(decisions)
    .where(where)
    .orderBy(desc(decisions.seq))
    .limit(MEMORY_PAGE_SIZE + 1);
  const uses = rows.slice(0, MEMORY_PAGE_SIZE);
  return { uses, olderUses: rows.length > uses.length ? (uses.at(-1)?.seq ?? null) : null };
}

/** Null for an item that does not exist and for one outside the actor's accounts alike. */
export async function readMemoryItem(
  db: Database,
  actor: Actor,
  { seq, nowMs, ...view }: ItemView & { seq: number; nowMs: number },
) {
  authorize(actor, "read");
  const [row] = await db.orm
    .select({
      lapses: lapsesAt(db, view.asOf ?? iso(nowMs)),
      at: memoryItems.retiredAt,
      by: memoryItems.retiredBy,
      note: memoryItems.retiredNote,
      writerAccounts: memoryItems.writerAccounts,
    })
    .from(memoryItems)
    .where(and(eq(memoryItems.seq, seq), visibleTo(actor)));
  const [event] = await findEvents(db, { seqs: [seq], types: ["memory.recorded"] });
  if (!row || !event) return null;
  const { lapses, at, by, note, writerAccounts } = row;
  const { writerAccounts: _beyondReach, ...recorded } = event.body;
  return {
    seq,
    recorded,
    /** Of the reader's accounts, those of the agent key that stored it. Null if it is foreign to no account. */
    writerAccounts: writerAccounts?.filter((account) => reaches(actor, account)) ?? null,
    /** Of the event that recorded it. */
    hash: event.hash,
    lapses,
    retired: lapses.includes("retired") && at !== null && by !== null ? { at, by, note } : null,
    ...(await chainOf(db, seq, view.asOf)),
    ...(await usesOf(db, actor, seq, view)),
  };
}

export type ItemDetail = NonNullable<Awaited<ReturnType<typeof readMemoryItem>>>;
