import type { Database, RawStatement } from "@/db/database";
import { accountCondition, allOf, type Condition } from "@/db/filters";
import { BUCKET_LENGTHS, FLAG_GROUPS, type FlagGroup, TIMED_DIMENSIONS } from "@/db/views/rollups";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import { DAY_MS, HOUR_MS, type IsoTime, iso, msOf } from "@/lib/core/time";
import type { Verdict } from "@/lib/core/verdict";

export type Dimension = "all" | "account" | "strategy" | "symbol" | "code" | "flag" | FlagGroup;
type Span = keyof typeof BUCKET_LENGTHS;

export interface CountParams {
  dimension: Dimension;
  account?: string;
  evidence?: EvidenceLevel;
  verdict?: Verdict;
  /** At or after. */
  from?: IsoTime;
  /** Before. */
  to?: IsoTime;
  bucket?: Span;
}

export interface CountRow {
  /** When the hour or the UTC day begins. */
  bucket?: IsoTime;
  /** Empty for the dimension `all`. */
  value: string;
  verdict: Verdict;
  evidence: EvidenceLevel;
  n: number;
}

/** A stretch of time, and what it is counted from: a rollup, or the decisions themselves. */
interface Stretch {
  source: Span | "all" | "decisions";
  from: number;
  to: number;
}

/** Where a row of `decisions` has each dimension's value, if not in the column of that name. */
const VALUES: Partial<Record<Dimension, string>> = { all: "''", code: "tag.value", flag: "tag.value", ...FLAG_GROUPS };
const SPAN_MS = { day: DAY_MS, hour: HOUR_MS } as const;
const ISO_START = "0000-01-01T00:00:00.000Z";

/** Whole buckets of the longest span in the middle, and shorter ones towards the ends. */
function cut(from: number, to: number, [span, ...shorter]: readonly Span[]): Stretch[] {
  if (from >= to) return [];
  if (!span) return [{ source: "decisions", from, to }];
  const start = Math.ceil(from / SPAN_MS[span]) * SPAN_MS[span];
  const end = Math.floor(to / SPAN_MS[span]) * SPAN_MS[span];
  if (start >= end) return cut(from, to, shorter);
  return [...cut(from, start, shorter), { source: span, from: start, to: end }, ...cut(end, to, shorter)];
}

function stretchesOf({ dimension, from, to, bucket }: CountParams, allAccounts: boolean): Stretch[] {
  if (!from && !to && !bucket) return [{ source: "all", from: -Infinity, to: Infinity }];
  const spans: Span[] = [];
  if (TIMED_DIMENSIONS.includes(dimension)) {
    if (bucket !== "hour") spans.push("day");
    if (allAccounts) spans.push("hour");
  }
  return cut(from ? msOf(from) : -Infinity, to ? msOf(to) : Infinity, spans);
}

const boundOf = (ms: number, length?: number): string | undefined => (Number.isFinite(ms) ? iso(ms).slice(0, length) : undefined);

function selectStretch(actor: Actor, params: CountParams, allAccounts: boolean, { source, from, to }: Stretch): RawStatement {
  const { dimension } = params;
  const bucketLength = params.bucket ? BUCKET_LENGTHS[params.bucket] : 0;
  const shared: Condition[] = [
    accountCondition(actor, params.account),
    ["verdict = ?", params.verdict],
    ["evidence = ?", params.evidence],
  ];
  if (source === "decisions") {
    const tagged = dimension === "code" || dimension === "flag";
    const value = VALUES[dimension] ?? dimension;
    const { where, args } = allOf([...shared, ["at >= ?", boundOf(from)], ["at < ?", boundOf(to)], [`${value} IS NOT NULL`]]);
    const table = `decisions INDEXED BY ${allAccounts ? "decisions_at" : "decisions_account_at"}`;
    const sql = `SELECT DISTINCT seq, substr(at, 1, ${bucketLength}) AS bucket, ${value} AS value, verdict, evidence, 1 AS n
                 FROM ${table} ${tagged ? `CROSS JOIN json_each(${dimension}s) AS tag` : ""} WHERE ${where}`;
    return { sql: `SELECT bucket, value, verdict, evidence, n FROM (${sql})`, args };
  }
  const ownTotals = dimension === "account" && !allAccounts;
  const length = source === "all" ? 0 : BUCKET_LENGTHS[source];
  const { where, args } = allOf([
    ...shared,
    ["account = ?", allAccounts ? "" : undefined],
    ["span = ? AND dimension = ?", source, ownTotals ? "all" : dimension],
    ["bucket = ?", source === "all" ? "" : undefined],
    ["bucket >= ?", boundOf(from, length)],
    ["bucket < ?", boundOf(to, length)],
  ]);
  const sql = `SELECT substr(bucket, 1, ${bucketLength}) AS bucket, ${ownTotals ? "account" : "value"} AS value, verdict, evidence, n
               FROM decision_counts WHERE ${where}`;
  return { sql, args };
}

/**
 * How many decisions the list gives for each value of a dimension. A decision counts once under each of its codes and flags.
 * Rollups answer for all time, and for whole days (and, over all accounts, whole hours) of `all`, `code` and `flag`.
 * The rest of a period is counted from the decisions in it.
 */
export async function countDecisions(db: Database, actor: Actor, params: CountParams): Promise<CountRow[]> {
  authorize(actor, "read", params.account);
  const allAccounts = params.account === undefined && actor.accounts === null;
  const parts = stretchesOf(params, allAccounts).map((stretch) => selectStretch(actor, params, allAccounts, stretch));
  if (parts.length === 0) return [];
  const rows = await db.all<Required<CountRow>>(
    `SELECT bucket, value, verdict, evidence, sum(n) AS n FROM (${parts.map(({ sql }) => sql).join(" UNION ALL ")})
     GROUP BY 1, 2, 3, 4 HAVING sum(n) > 0 ORDER BY 1, 2, 3, 4`,
    parts.flatMap(({ args }) => args),
  );
  return rows.map(({ bucket, ...row }) => (bucket ? { bucket: bucket + ISO_START.slice(bucket.length), ...row } : row));
}
