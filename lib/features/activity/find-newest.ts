import { type SQL, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import type { ActivityKind } from "@/lib/core/messages/activity";
import { overlapOf, type Position, type Span } from "./position";
import type { OwnedSpan } from "./scope";

/** A table with an index that gives one owner's rows, of one kind if it has kinds, in time order. */
export interface Source {
  table: string;
  index: string;
  owner: string;
  at: string;
  key: string;
  kinds?: readonly ActivityKind[];
  /** A further condition on the row. */
  where?: SQL;
}

export const DECISIONS: Source = { table: "decisions", index: "decisions_account_at", owner: "account", at: "at", key: "seq" };

export const accountRows = (kinds: readonly ActivityKind[]): Source => ({
  table: "timeline",
  index: "timeline_account",
  owner: "account",
  at: "at",
  key: "seq",
  kinds,
});

export const groupRows = (kinds: readonly ActivityKind[]): Source => ({
  ...accountRows(kinds),
  index: "timeline_group",
  owner: "group_name",
});

/**
 * Where the newest rows of these spans are. Each span is one walk down the index, which SQLite leaves as soon as it gives
 * nothing newer than the rows in hand. So the cost follows the number of accounts, and not the size of the log.
 */
export async function findNewest(
  db: Reader,
  source: Source,
  spans: readonly OwnedSpan[],
  left: Span,
  limit: number,
): Promise<Position[]> {
  const { table, index, kinds, where = sql`TRUE` } = source;
  const [owner, at, key, kind] = [source.owner, source.at, source.key, "kind"].map((column) => sql.raw(`${table}.${column}`));
  const walks = spans.flatMap((span) => {
    const within = overlapOf(span, left);
    return within ? [[span.owner, within.from.at, within.from.key, within.to.at, within.to.key]] : [];
  });
  // Drizzle's builder cannot name an index in a join.
  const rows = await db.orm.values<[string, number]>(sql`
    WITH walk (owner, from_at, from_key, to_at, to_key) AS MATERIALIZED (
      SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(${JSON.stringify(walks)}))
    SELECT ${at}, ${key}
    FROM walk ${kinds && sql`CROSS JOIN json_each(${JSON.stringify(kinds)}) AS wanted`}
      CROSS JOIN ${sql.raw(`${table} INDEXED BY ${index}`)}
    WHERE ${owner} = walk.owner ${kinds && sql`AND ${kind} = wanted.value`}
      AND ${at} BETWEEN from_at AND to_at AND (${at} > from_at OR ${key} >= from_key) AND (${at} < to_at OR ${key} < to_key)
      AND ${where}
    ORDER BY ${at} DESC, ${key} DESC LIMIT ${limit}`);
  return rows.map(([at, key]) => ({ at, key }));
}
