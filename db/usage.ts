import { and, eq, sql } from "drizzle-orm";
import type { IsoTime } from "@/lib/core/time";
import { build, type Database, type RawStatement, type Statement } from "./database";
import { prepared } from "./filters";
import { quotaUsage } from "./schema";

/** What a row takes beyond its values: its header, its entries in indexes and the unused part of its page. */
const ROW_OVERHEAD_BYTES = 100;

const dayOf = (time: IsoTime): string => time.slice(0, 10);

/** The size of the values that the statements bind. */
export function bytesIn(statements: readonly RawStatement[]): number {
  let bytes = 0;
  for (const { args } of statements) {
    bytes += ROW_OVERHEAD_BYTES;
    for (const arg of args) if (typeof arg === "string" || arg instanceof Uint8Array) bytes += Buffer.byteLength(arg);
  }
  return bytes;
}

/**
 * Adds to a quota's count for the UTC day, unless the content `unlessStored` is there already.
 * It shares the commit of what it counts, so the count holds through a crash and across servers.
 */
export function countUsage(quotaId: string, now: IsoTime, bytes: number, unlessStored: string | null = null): RawStatement {
  return {
    sql: `INSERT INTO quota_usage (quota_id, day, bytes, last_at, noticed)
          SELECT ?, ?, ?, ?, 0 WHERE NOT EXISTS (SELECT 1 FROM contents WHERE hash = ?)
          ON CONFLICT (quota_id, day) DO UPDATE SET bytes = bytes + excluded.bytes, last_at = excluded.last_at`,
    args: [quotaId, dayOf(now), bytes, now, unlessStored],
  };
}

export type Usage = typeof quotaUsage.$inferSelect;

const usageRow = prepared(({ orm }) =>
  orm
    .select()
    .from(quotaUsage)
    .where(and(eq(quotaUsage.quotaId, sql.placeholder("quotaId")), eq(quotaUsage.day, sql.placeholder("day")))),
);

export const readUsage = (db: Database, quotaId: string, now: IsoTime): Promise<Usage | undefined> =>
  usageRow(db).get({ quotaId, day: dayOf(now) });

/** Writes NULL into a NOT NULL column, and so fails its commit, if the day's notice has been given already. */
export const markNoticed = ({ quotaId, day }: Usage): Statement =>
  build
    .update(quotaUsage)
    .set({ noticed: sql`CASE WHEN NOT ${quotaUsage.noticed} THEN 1 END` })
    .where(and(eq(quotaUsage.quotaId, quotaId), eq(quotaUsage.day, day)));
