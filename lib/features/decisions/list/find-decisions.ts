import { and, desc, eq, exists, gt, gte, lt, type SQL, type Subquery, sql } from "drizzle-orm";
import { type AnySQLiteColumn, alias, type SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Reader } from "@/db/database";
import { ifGiven, indexedBy, withinReach } from "@/db/filters";
import { decisions } from "@/db/schema";
import { decisionSearch } from "@/db/views/decisions";
import { decisionCounts, decisionTags } from "@/db/views/rollups";
import { type Actor, authorize } from "@/lib/core/actor";
import type { DecisionFilter } from "./list-decisions";

/** Each is a column of its name. */
const EXACT_FILTERS = ["symbol", "strategy", "agent", "model", "mandateVersion", "verdict", "evidence"] as const;
/** The filters that have an index and a rollup of their own. */
const INDEXED_FILTERS = ["account", "flag", "code", ...EXACT_FILTERS] as const;
type IndexedFilter = (typeof INDEXED_FILTERS)[number];
/** Up to this many decisions are sorted by time. More are found through the index on time. */
const MAX_SORTED = 500;

const ALL_TIME = and(eq(decisionCounts.span, "all"), eq(decisionCounts.bucket, ""));
const ALL_ACCOUNTS = eq(decisionCounts.account, "");

const countedUnder = (dimension: string, value: string): SQL | undefined =>
  and(ALL_TIME, eq(decisionCounts.dimension, dimension), eq(decisionCounts.value, value));

async function totalOf(db: Reader, ...conditions: (SQL | undefined)[]): Promise<number> {
  const [row] = await db.orm
    .select({ n: sql<number>`total(${decisionCounts.n})` })
    .from(decisionCounts)
    .where(and(...conditions));
  return row?.n ?? 0;
}

/** A decision has one account, so no decision meets filters that match in different accounts only. */
async function shareAnAccount(db: Reader, filter: DecisionFilter, keys: readonly IndexedFilter[]): Promise<boolean> {
  const listed = alias(decisionCounts, "listed");
  const matches = keys.map((key) => {
    const counted = and(
      eq(decisionCounts.account, listed.value),
      countedUnder(key, String(filter[key])),
      gt(decisionCounts.n, 0),
    );
    return exists(db.orm.select({ n: decisionCounts.n }).from(decisionCounts).where(counted));
  });
  const isAccount = and(eq(listed.account, ""), eq(listed.span, "all"), eq(listed.bucket, ""), eq(listed.dimension, "account"));
  const [shared] = await db.orm
    .select({ account: listed.value })
    .from(listed)
    .where(and(isAccount, ...matches))
    .limit(1);
  return shared !== undefined;
}

/**
 * The filter whose index holds the fewest decisions, by the rollups. Null if they show that no decision meets
 * all the filters, which a scan would learn only at the far end of an index.
 */
async function findNarrowest(
  db: Reader,
  actor: Actor,
  filter: DecisionFilter,
  keys: readonly IndexedFilter[],
): Promise<{ key: IndexedFilter; size: number } | null> {
  const inReach = withinReach(actor, decisionCounts.account, filter.account) ?? ALL_ACCOUNTS;
  // These are columns of every rollup. The other filters are dimensions.
  const columns: Partial<Record<IndexedFilter, SQL>> = {
    account: inReach,
    verdict: ifGiven(eq, decisionCounts.verdict, filter.verdict),
    evidence: ifGiven(eq, decisionCounts.evidence, filter.evidence),
  };
  let narrowest = null;
  for (const key of keys) {
    const rollup = key in columns ? countedUnder("all", "") : countedUnder(key, String(filter[key]));
    if ((await totalOf(db, rollup, ...Object.values(columns))) === 0) return null;
    const size = await totalOf(db, rollup, columns[key], key === "account" ? undefined : ALL_ACCOUNTS);
    if (!narrowest || size < narrowest.size) narrowest = { key, size };
  }
  const dimensions = keys.filter((key) => !(key in columns));
  return dimensions.length < 2 || (await shareAnAccount(db, filter, dimensions)) ? narrowest : null;
}

/** An index that gives candidates newest first, so that reading stops at the end of the page. */
interface IndexScan {
  source: SQLiteTable | Subquery;
  seq: AnySQLiteColumn<{ data: number; notNull: true }>;
  where?: SQL;
}

const scanOf = (index: string, where?: SQL): IndexScan => ({ source: indexedBy(decisions, index), seq: decisions.seq, where });

/** Null if no decision can meet the filter. */
async function chooseScan(
  db: Reader,
  actor: Actor,
  filter: DecisionFilter,
  match: string | undefined,
): Promise<IndexScan | null> {
  const keys = INDEXED_FILTERS.filter((key) => filter[key] || (key === "account" && actor.accounts));
  const timed = Boolean(filter.from || filter.to);
  const hasChoice = keys.length > (match || timed ? 0 : 1);
  const narrowest = hasChoice ? await findNarrowest(db, actor, filter, keys) : undefined;
  if (narrowest === null) return null;
  if (match) return { source: decisionSearch, seq: decisionSearch.rowid, where: sql`${decisionSearch} MATCH ${match}` };
  if (timed && (!narrowest || narrowest.key === "account" || narrowest.size > MAX_SORTED)) {
    return scanOf(filter.account ? "decisions_account_at" : "decisions_at");
  }
  const key = narrowest?.key ?? keys[0];
  if (key === "code" || key === "flag") {
    const where = and(eq(decisionTags.dimension, key), ifGiven(eq, decisionTags.value, filter[key]));
    return { source: decisionTags, seq: decisionTags.seq, where };
  }
  if (key === "mandateVersion") return scanOf("decisions_mandate_version", sql`${decisions.mandateVersion} > 0`);
  return key ? scanOf(`decisions_${key}`) : { source: decisions, seq: decisions.seq };
}

/** The seq of each decision that meets the filter and is within reach, in the list's order. */
export async function findDecisions(db: Reader, actor: Actor, filter: DecisionFilter, limit: number): Promise<number[]> {
  authorize(actor, "read", filter.account);
  const match = await matchExpression(db, filter.q ?? "");
  const scan = await chooseScan(db, actor, filter, match);
  if (!scan) return [];
  const { at, seq } = decisions;
  const byTime = !match && (filter.from || filter.to);
  const afterCursor = (cursor: number): SQL =>
    byTime
      ? sql`(${at}, ${seq}) < (${db.orm.select({ at }).from(decisions).where(eq(seq, cursor))}, ${cursor})`
      : lt(scan.seq, cursor);
  const where = and(
    scan.where,
    filter.cursor === undefined ? undefined : afterCursor(Number(filter.cursor)),
    withinReach(actor, decisions.account, filter.account),
    ...EXACT_FILTERS.map((key) => ifGiven(eq, decisions[key], filter[key])),
    filter.code && sql`instr(${decisions.codes}, ${JSON.stringify(filter.code)}) > 0`,
    filter.flag && sql`instr(${decisions.flags}, ${JSON.stringify(filter.flag)}) > 0`,
    ifGiven(gte, at, filter.from),
    ifGiven(lt, at, filter.to),
  );
  const query = db.orm.select({ seq: scan.seq }).from(scan.source).$dynamic();
  // A cross join makes SQLite read the tables in the order written.
  const found = scan.seq === seq ? query.where(where) : query.crossJoin(decisions).where(and(eq(seq, scan.seq), where));
  return (await found.orderBy(...(byTime ? [desc(at)] : []), desc(scan.seq)).limit(limit)).map((row) => row.seq);
}

/**
 * Every word must appear. A word that no decision holds is searched for as a prefix. Other words are not, because FTS5
 * reads every match of a prefix before it gives the first. Each word is quoted, so none is read as FTS5 syntax.
 */
async function matchExpression(db: Reader, query: string): Promise<string | undefined> {
  const terms: string[] = [];
  for (const word of query.split(/[\s\p{Cc}]+/u).filter(Boolean)) {
    const quoted = `"${word.replaceAll('"', '""')}"`;
    const [known] = await db.orm.select().from(decisionSearch).where(sql`${decisionSearch} MATCH ${quoted}`).limit(1);
    terms.push(known ? quoted : `${quoted}*`);
  }
  return terms.join(" ") || undefined;
}
