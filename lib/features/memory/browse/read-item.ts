import type { Database } from "@/db/database";
import { accountCondition, allOf } from "@/db/filters";
import { findEvents } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import type { BodyOf } from "@/lib/core/events/events";
import type { ExclusionCode, Standing } from "@/lib/core/memory/item";
import type { EvidenceLevel } from "@/lib/core/names";
import { type IsoTime, iso } from "@/lib/core/time";
import type { Verdict } from "@/lib/core/verdict";
import { ITEMS_AT_MOMENT, LAPSE_CODES, visibleTo, withLapses } from "./item-rows";
import { MEMORY_PAGE_SIZE } from "./list-memory";
import type { ItemView } from "./params";

/** How far a chain is followed each way. Its ends lead on from their own pages. */
const CHAIN_REACH = 20;

export interface ChainLink {
  seq: number;
  id: string;
  text: string;
  source: string;
  recordedAt: IsoTime;
  supersedesSeq: number | null;
}

export interface Use {
  seq: number;
  id: string;
  at: IsoTime;
  account: string;
  agent: string;
  evidence: EvidenceLevel;
  verdict: Verdict;
  summary: string;
  standing: Standing;
}

export interface ItemDetail {
  seq: number;
  recorded: BodyOf<"memory.recorded">;
  /** Of the event that recorded it. */
  hash: string;
  lapses: ExclusionCode[];
  retired: { at: IsoTime; by: string; note: string | null } | null;
  /** Oldest first, with the item itself. */
  chain: ChainLink[];
  chainIsCut: boolean;
  uses: Use[];
  /** The `before` of the next page of uses. */
  olderUses: number | null;
}

/** An item supersedes only one with the same account binding, so whoever may see one link may see all. */
async function chainOf(db: Database, seq: number, asOf?: IsoTime): Promise<Pick<ItemDetail, "chain" | "chainIsCut">> {
  const walk = (step: string): Promise<ChainLink[]> =>
    db.all(
      `WITH RECURSIVE walk AS (
         SELECT seq, supersedes_seq FROM memory_items WHERE seq = ?
         UNION ALL SELECT m.seq, m.supersedes_seq FROM memory_items m JOIN walk ON ${step}
         WHERE m.recorded_at <= coalesce(?, m.recorded_at) LIMIT ${CHAIN_REACH + 2})
       SELECT m.seq, id, text, source, recorded_at AS recordedAt, m.supersedes_seq AS supersedesSeq
       FROM walk JOIN memory_items m USING (seq) ORDER BY m.seq`,
      [seq, asOf ?? null],
    );
  const earlier = await walk("m.seq = walk.supersedes_seq");
  const later = await walk("m.supersedes_seq = walk.seq");
  return {
    chain: [...earlier.slice(-CHAIN_REACH - 1), ...later.slice(1, CHAIN_REACH + 1)],
    chainIsCut: Math.max(earlier.length, later.length) > CHAIN_REACH + 1,
  };
}

async function usesOf(db: Database, actor: Actor, seq: number, view: ItemView): Promise<Pick<ItemDetail, "uses" | "olderUses">> {
  const { where, args } = allOf([
    ["u.item_seq = ?", seq],
    accountCondition(actor, undefined),
    ["d.at <= ?", view.asOf],
    ["d.seq < ?", view.before],
  ]);
  const rows = await db.all<Use>(
    `SELECT d.seq, d.id, d.at, d.account, d.agent, d.evidence, d.verdict, d.summary, u.standing
     FROM memory_uses u CROSS JOIN decisions d ON d.id = u.decision_id
     WHERE ${where} ORDER BY d.seq DESC LIMIT ${MEMORY_PAGE_SIZE + 1}`,
    args,
  );
  const uses = rows.slice(0, MEMORY_PAGE_SIZE);
  return { uses, olderUses: rows.length > uses.length ? (uses.at(-1)?.seq ?? null) : null };
}

/** Null for an item that does not exist and for one outside the actor's accounts alike. */
export async function readMemoryItem(
  db: Database,
  actor: Actor,
  { seq, nowMs, ...view }: ItemView & { seq: number; nowMs: number },
): Promise<ItemDetail | null> {
  authorize(actor, "read");
  const { where, args } = allOf([["m.seq = ?", seq], visibleTo(actor)]);
  const row = await db.get<{ lapses: string; at: IsoTime; by: string; note: string | null }>(
    `SELECT ${LAPSE_CODES} AS lapses, m.retired_at AS at, m.retired_by AS "by", m.retired_note AS note
     FROM ${ITEMS_AT_MOMENT} WHERE ${where}`,
    [view.asOf ?? iso(nowMs), ...args],
  );
  const [event] = await findEvents(db, { seqs: [seq], types: ["memory.recorded"] });
  if (!row || !event) return null;
  const { lapses, ...retirement } = withLapses(row);
  return {
    seq,
    recorded: event.body,
    hash: event.hash,
    lapses,
    retired: lapses.includes("retired") ? retirement : null,
    ...(await chainOf(db, seq, view.asOf)),
    ...(await usesOf(db, actor, seq, view)),
  };
}
