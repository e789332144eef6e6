import { and, eq, gt, gte, isNotNull, lt, type SQL, type SQLWrapper, Subquery, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { columnsOf, ifGiven, indexedBy, withinReach } from "@/db/filters";
import { decisions } from "@/db/schema";
import { BUCKET_LENGTHS, decisionCounts, type FlagGroup, TIMED_DIMENSIONS } from "@/db/views/rollups";
import { type Actor, authorize } from "@/lib/core/actor";
import type { EvidenceLevel } from "@/lib/core/names";
import { DAY_MS, HOUR_MS, type IsoTime, iso, msOf } from "@/lib/core/time";
import type { Verdict } from "@/lib/core/verdict";

export type Dimension = "all" | "account" | "strategy" | "symbol" | "code" | "flag" | FlagGroup;
type Span = keyof typeof BUCKET_LENGTHS;

interface CountParams {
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

/** A range of time, and what it is counted from: a rollup, or the decisions themselves. */
interface TimeRange {
  source: Span | "all" | "decisions";
  from: number;
  to: number;
}

/** Where a row of `decisions` has each dimension's value. `tag` is one of its codes or flags. */
const VALUES: Record<Dimension, SQLWrapper> = {
  ...columnsOf(decisions, "account", "strategy", "symbol", "agent", "model"),
  mandateVersion: sql`CAST(${decisions.mandateVersion} AS text)`,
  all: sql`''`,
  code: sql`tag.value`,
  flag: sql`tag.value`,
};
const GROUPED_COLUMNS = sql`1, 2, 3, 4`;
const SPAN_MS = { day: DAY_MS, hour: HOUR_MS } as const;
const ISO_START = "0000-01-01T00:00:00.000Z";

/** Whole buckets of the longest span in the middle, and shorter ones towards the ends. */
function splitRange(from: number, to: number, [span, ...shorter]: readonly Span[]): TimeRange[] {
  if (from >= to) return [];
  if (!span) return [{ source: "decisions", from, to }];
  const start = Math.ceil(from / SPAN_MS[span]) * SPAN_MS[span];
  const end = Math.floor(to / SPAN_MS[span]) * SPAN_MS[span];
  if (start >= end) return splitRange(from, to, shorter);
  return [...splitRange(from, start, shorter), { source: span, from: start, to: end }, ...splitRange(end, to, shorter)];
}

function rangesOf({ dimension, from, to, bucket }: CountParams, allAccounts: boolean): TimeRange[] {
  if (!from && !to && !bucket) return [{ source: "all", from: -Infinity, to: Infinity }];
  const spans: Span[] = [];
  if (TIMED_DIMENSIONS.includes(dimension)) {
    if (bucket !== "hour") spans.push("day");
    if (allAccounts) spans.push("hour");
  }
  return splitRange(from ? msOf(from) : -Infinity, to ? msOf(to) : Infinity, spans);
}

const boundOf = (ms: number, length?: number): string | undefined => (Number.isFinite(ms) ? iso(ms).slice(0, length) : undefined);

/** Rows with the bucket, value, verdict, evidence and n of `decision_counts`. */
function selectRange(
  db: Database,
  actor: Actor,
  params: CountParams,
  allAccounts: boolean,
  { source, from, to }: TimeRange,
): SQL {
  const { dimension } = params;
  const table = source === "decisions" ? decisions : decisionCounts;
  const fieldsOf = (time: SQLWrapper, value: SQLWrapper, n: SQLWrapper) => ({
    bucket: sql`substr(${time}, 1, ${params.bucket ? BUCKET_LENGTHS[params.bucket] : 0})`.as(decisionCounts.bucket.name),
    value: value.getSQL().as(decisionCounts.value.name),
    verdict: table.verdict,
    evidence: table.evidence,
    n: n.getSQL().as(decisionCounts.n.name),
  });
  const chosen = and(
    withinReach(actor, table.account, params.account),
    ifGiven(eq, table.verdict, params.verdict),
    ifGiven(eq, table.evidence, params.evidence),
  );
  if (source === "decisions") {
    const query = db.orm
      .select(fieldsOf(decisions.at, VALUES[dimension], sql`count(DISTINCT ${decisions.seq})`))
      .from(indexedBy(decisions, allAccounts ? "decisions_at" : "decisions_account_at"))
      .where(
        and(
          chosen,
          ifGiven(gte, decisions.at, boundOf(from)),
          ifGiven(lt, decisions.at, boundOf(to)),
          isNotNull(VALUES[dimension]),
        ),
      )
      .groupBy(GROUPED_COLUMNS);
    const isTag = dimension === "code" || dimension === "flag";
    return (isTag ? query.crossJoin(sql`json_each(${decisions[`${dimension}s`]}) AS tag`) : query).getSQL();
  }
  const { account, span, bucket, value, n } = decisionCounts;
  const ownTotals = dimension === "account" && !allAccounts;
  const length = source === "all" ? 0 : BUCKET_LENGTHS[source];
  const where = and(
    chosen,
    allAccounts ? eq(account, "") : undefined,
    eq(span, source),
    eq(decisionCounts.dimension, ownTotals ? "all" : dimension),
    source === "all" ? eq(bucket, "") : undefined,
    ifGiven(gte, bucket, boundOf(from, length)),
    ifGiven(lt, bucket, boundOf(to, length)),
  );
  return db.orm
    .select(fieldsOf(bucket, ownTotals ? account : value, n))
    .from(decisionCounts)
    .where(where)
    .getSQL();
}

/** Ends a range that runs to the present, but only if a clock that was ahead has dated a decision after `presentEnd`. */
export async function endBeforeFuture(db: Database, presentEnd: IsoTime): Promise<IsoTime | undefined> {
  const later = await db.orm.select({ at: decisions.at }).from(decisions).where(gte(decisions.at, presentEnd)).limit(1).get();
  return later && presentEnd;
}

/**
 * How many decisions the list gives for each value of a dimension. A decision counts once under each of its codes and flags.
 * Rollups answer for all time, and for whole days (and, over all accounts, whole hours) of `all`, `code` and `flag`.
 * The rest of a period is counted from the decisions in it.
 */
export async function countDecisions(db: Database, actor: Actor, params: CountParams): Promise<CountRow[]> {
  authorize(actor, "read", params.account);
  const allAccounts = params.account === undefined && actor.accounts === null;
  const parts = rangesOf(params, allAccounts).map((range) => selectRange(db, actor, params, allAccounts, range));
  if (parts.length === 0) return [];
  const fields = columnsOf(decisionCounts, "bucket", "value", "verdict", "evidence");
  const n = sql<number>`sum(${decisionCounts.n})`;
  const rows = await db.orm
    .select({ ...fields, n })
    .from(new Subquery(sql.join(parts, sql` UNION ALL `), fields, "decision_counts"))
    .groupBy(GROUPED_COLUMNS)
    .having(gt(n, 0))
    .orderBy(GROUPED_COLUMNS);
  return rows.map(({ bucket, ...row }) => (bucket ? { bucket: bucket + ISO_START.slice(bucket.length), ...row } : row));
}
