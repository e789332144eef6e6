import { and, eq, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { isConflict, type Reader } from "@/db/database";
import { among, columnsOf, prepared } from "@/db/filters";
import { memoryItems } from "@/db/schema";
import { hashOf } from "@/lib/core/hash";
import type { Candidate } from "@/lib/core/memory/eligibility";
import type { StoredItem } from "@/lib/core/memory/item";
import type { Claim, Remember } from "@/lib/core/messages/memory";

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
  ...columnsOf(memoryItems, "space", "owner", "sameness", "portfolio", "retiredSeq", "writerAccounts"),
  successors: sql`(SELECT json_group_array(json_object('seq', ${successor.seq}, 'observedAt', ${successor.observedAt},
    'writerAccounts', json(${successor.writerAccounts})))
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

/** A repeat that leaves `observedAt` to its default means the same time as the first. */
export function saysTheSame({ seq, recordedAt, recordedBy, ...stored }: StoredItem, given: Remember | Claim): boolean {
  return hashOf(stored) === hashOf({ ...given, observedAt: given.observedAt ?? stored.observedAt });
}

const MAX_ATTEMPTS = 3;

/** Memory raises no account's version, so a race for an id is stopped by its unique index. The loser tries again. */
export async function retryOnConflict<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isConflict(error) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
