import { and, eq, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Reader } from "@/db/database";
import { among, columnsOf, prepared } from "@/db/filters";
import { memoryItems } from "@/db/schema/memory";
import type { Candidate } from "@/lib/core/memory/eligibility";
import type { StoredItem } from "@/lib/core/memory/item";

export interface ItemRecord extends Candidate {
  /** Where its id is unique. */
  space: string;
  /** A claim's receiver, else the account binding. */
  owner: string | null;
  sameness: string;
}

const successor = alias(memoryItems, "successor");
const FIELDS = {
  item: {
    ...columnsOf(memoryItems, "seq", "id", "kind", "basis", "parentRequest", "text", "source", "observedAt", "effectiveFrom"),
    ...columnsOf(memoryItems, "effectiveUntil", "supersedes", "symbol", "venue", "account", "mandateVersion", "snapshotId"),
    ...columnsOf(memoryItems, "recordedAt", "recordedBy"),
  },
  ...columnsOf(memoryItems, "space", "owner", "sameness", "portfolio", "retiredSeq"),
  successors: sql`(SELECT json_group_array(json_object('seq', ${successor.seq}, 'observedAt', ${successor.observedAt}))
    FROM ${memoryItems} ${successor} WHERE ${eq(successor.supersedesSeq, memoryItems.seq)})`.mapWith(
    (json): Candidate["successors"] => JSON.parse(json),
  ),
};

/** Prepares a query for the items that meet a condition, since snapshots and proposals read items. It takes the placeholders' values. */
export function itemsWhere(condition: SQL | undefined): (db: Reader, values?: Record<string, unknown>) => Promise<ItemRecord[]> {
  const query = prepared((db) => db.orm.select(FIELDS).from(memoryItems).where(condition));
  return async (db, values) =>
    (await query(db).all(values)).map(({ item, ...row }) => ({
      item: Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null)) as unknown as StoredItem,
      ...row,
    }));
}

const itemsBySeq = itemsWhere(among(memoryItems.seq, sql.placeholder("seqs")));
const itemsById = itemsWhere(and(eq(memoryItems.space, sql.placeholder("space")), among(memoryItems.id, sql.placeholder("ids"))));

/** In the order asked for. */
export async function loadItems(db: Reader, seqs: readonly number[]): Promise<ItemRecord[]> {
  if (seqs.length === 0) return [];
  const records = await itemsBySeq(db, { seqs: JSON.stringify(seqs) });
  const bySeq = new Map(records.map((record) => [record.item.seq, record]));
  return seqs.flatMap((seq) => bySeq.get(seq) ?? []);
}

export const findItems = (db: Reader, space: string, ids: readonly string[]): Promise<ItemRecord[]> =>
  itemsById(db, { space, ids: JSON.stringify(ids) });
