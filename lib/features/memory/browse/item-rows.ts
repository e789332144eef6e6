import type { Database } from "@/db/database";
import { allOf, type Condition } from "@/db/filters";
import type { Actor } from "@/lib/core/actor";
import type { ClaimBasis, ExclusionCode, MemoryKind } from "@/lib/core/memory/item";
import type { IsoTime } from "@/lib/core/time";

const EXCERPT_CHARACTERS = 240;

/** An item as a row of a list shows it. */
export interface ItemLine {
  seq: number;
  id: string;
  kind: MemoryKind | null;
  basis: ClaimBasis | null;
  excerpt: string;
  source: string;
  observedAt: IsoTime;
  owner: string | null;
  symbol: string | null;
}

export const LINE_COLUMNS = `m.seq, m.id, m.kind, m.basis, m.source, m.observed_at AS observedAt, m.owner, m.symbol,
  substr(m.text, 1, ${EXCERPT_CHARACTERS}) || iif(length(m.text) > ${EXCERPT_CHARACTERS}, '…', '') AS excerpt`;

/** A claim can be handed to one account and be about another, so both must be within reach. */
export function visibleTo({ accounts }: Actor): Condition {
  const reach = accounts ? JSON.stringify(accounts) : undefined;
  const within = (column: string): string => `(${column} IS NULL OR ${column} IN (SELECT value FROM json_each(?)))`;
  return [`${within("m.owner")} AND ${within("m.account")}`, reach, reach];
}

/** What rules an item out for every account at the time bound as `moment.at`. The other codes need a snapshot. */
const LAPSES = {
  superseded: `EXISTS (SELECT 1 FROM memory_items later
    WHERE later.supersedes_seq = m.seq AND later.recorded_at <= moment.at AND later.observed_at <= moment.at)`,
  retired: "m.retired_at <= moment.at",
  expired: "m.effective_until <= moment.at",
  not_yet_effective: "m.effective_from > moment.at",
  after_cutoff: "max(m.observed_at, m.recorded_at) > moment.at",
} satisfies Partial<Record<ExclusionCode, string>>;

export const LAPSE_CODES = Object.entries(LAPSES)
  .map(([code, holds]) => `iif(${holds}, '${code} ', '')`)
  .join(" || ");

/** Its one argument is the time. */
export const ITEMS_AT_MOMENT = "memory_items m, (SELECT ? AS at) moment";

export function withLapses<Row extends { lapses: string }>(row: Row): Omit<Row, "lapses"> & { lapses: ExclusionCode[] } {
  return { ...row, lapses: row.lapses.split(" ").filter(Boolean) as ExclusionCode[] };
}

export interface LinkedLine extends ItemLine {
  /** The first item that superseded it. */
  successorSeq: number | null;
  successorId: string | null;
}

/** By seq. Items outside the actor's reach are missing. */
export async function loadLines(db: Database, actor: Actor, seqs: number[]): Promise<Map<number, LinkedLine>> {
  if (seqs.length === 0) return new Map();
  const { where, args } = allOf([["m.seq IN (SELECT value FROM json_each(?))", JSON.stringify(seqs)], visibleTo(actor)]);
  const rows = await db.all<LinkedLine>(
    `SELECT ${LINE_COLUMNS}, successor.seq AS successorSeq, successor.id AS successorId FROM memory_items m
     LEFT JOIN memory_items successor ON successor.seq =
       (SELECT seq FROM memory_items WHERE supersedes_seq = m.seq ORDER BY max(observed_at, recorded_at), seq LIMIT 1)
     WHERE ${where}`,
    args,
  );
  return new Map(rows.map((row) => [row.seq, row]));
}
