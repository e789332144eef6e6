import type { Reader, SqlValue } from "@/db/database";
import type { Candidate } from "@/lib/core/memory/eligibility";
import type { StoredItem } from "@/lib/core/memory/item";

export interface ItemRecord extends Candidate {
  /** Where its id is unique. */
  space: string;
  /** A claim's receiver, else the account binding. */
  owner: string | null;
  sameness: string;
}

type Row = Omit<ItemRecord, "item" | "successors"> & { successors: string } & Record<string, SqlValue>;

const SELECT = `SELECT m.seq, m.id, m.kind, m.basis, m.parent_request AS parentRequest, m.text, m.source,
  m.observed_at AS observedAt, m.effective_from AS effectiveFrom, m.effective_until AS effectiveUntil, m.supersedes,
  m.symbol, m.venue, m.account, m.mandate_version AS mandateVersion, m.snapshot_id AS snapshotId,
  m.recorded_at AS recordedAt, m.recorded_by AS recordedBy, m.space, m.owner, m.sameness, m.portfolio, m.retired_seq AS retiredSeq,
  (SELECT json_group_array(json_object('seq', s.seq, 'observedAt', s.observed_at))
   FROM memory_items s WHERE s.supersedes_seq = m.seq) AS successors
  FROM memory_items m`;

function recordOfRow({ space, owner, sameness, portfolio, retiredSeq, successors, ...fields }: Row): ItemRecord {
  const item = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)) as unknown as StoredItem;
  return { item, space, owner, sameness, portfolio, retiredSeq, successors: JSON.parse(successors) };
}

/** `condition` names the table `m`. */
export async function selectItems(db: Reader, condition: string, args: readonly SqlValue[]): Promise<ItemRecord[]> {
  return (await db.all<Row>(`${SELECT} WHERE ${condition}`, args)).map(recordOfRow);
}

/** In the order asked for. */
export async function loadItems(db: Reader, seqs: readonly number[]): Promise<ItemRecord[]> {
  if (seqs.length === 0) return [];
  const records = await selectItems(db, "m.seq IN (SELECT value FROM json_each(?))", [JSON.stringify(seqs)]);
  const bySeq = new Map(records.map((record) => [record.item.seq, record]));
  return seqs.flatMap((seq) => bySeq.get(seq) ?? []);
}

export const findItems = (db: Reader, space: string, ids: readonly string[]): Promise<ItemRecord[]> =>
  selectItems(db, "m.space = ? AND m.id IN (SELECT value FROM json_each(?))", [space, JSON.stringify(ids)]);
