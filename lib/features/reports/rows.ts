import { and, gte, lt, type SQL } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import { type TimelineRow, timeline } from "@/db/schema";
import type { ActivityKind } from "@/lib/core/messages/activity";
import { groupBy } from "@/lib/core/records";
import type { Span } from "./span";
import { holdsSeq, type Stay } from "./subject";

/** A list in a report shows this many, and counts the rest. */
export const MOST_LISTED = 200;

export interface Listed<Item> {
  items: Item[];
  total: number;
}

export const listed = <Item>(all: readonly Item[]): Listed<Item> => ({ items: all.slice(0, MOST_LISTED), total: all.length });

export const isWithin = ({ from, to }: Span): SQL | undefined => and(gte(timeline.at, from), lt(timeline.at, to));

/** Rows of the timeline of these accounts or groups, in the log's order. */
export async function findRows(
  db: Reader,
  owner: "account" | "group",
  names: readonly string[],
  kinds: readonly ActivityKind[],
  where: SQL | undefined,
): Promise<TimelineRow[]> {
  const found = await db.orm
    .select()
    .from(timeline)
    .where(and(among(timeline[owner], [...new Set(names)]), among(timeline.kind, kinds), where));
  // With ORDER BY, SQLite may walk the whole table by `seq` in place of the owner's index.
  return (found as TimelineRow[]).sort((a, b) => a.seq - b.seq);
}

/** The rows of accounts that were stored during their stays. */
export async function rowsDuring(
  db: Reader,
  stays: readonly Stay[],
  kinds: readonly ActivityKind[],
  where: SQL | undefined,
): Promise<TimelineRow[]> {
  const byAccount = groupBy(stays, ({ account }) => account);
  const rows = await findRows(db, "account", [...byAccount.keys()], kinds, where);
  return rows.filter(({ account, seq }) => byAccount.get(account ?? "")?.some((stay) => holdsSeq(stay, seq)));
}
