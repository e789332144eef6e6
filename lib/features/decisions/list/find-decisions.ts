import type { Reader } from "@/db/database";
import { accountCondition, allOf, type Condition } from "@/db/filters";
import { type Actor, authorize } from "@/lib/core/actor";
import type { DecisionFilter } from "./list-decisions";
import { findNarrowest, type Indexed, indexedIn } from "./narrowest";

/** Each is a column of its name. */
const EXACT_FILTERS = ["symbol", "strategy", "agent", "model", "verdict", "evidence"] as const;
/** Up to this many decisions are sorted by time, rather than sought among all those of a period. */
const MOST_SORTED = 500;

/** An index that gives candidates newest first, so that reading stops at the end of the page. */
interface Walk {
  tables: string;
  seq: string;
  conditions: Condition[];
}

function walkOf(key: Indexed | undefined, filter: DecisionFilter): Walk {
  if (key === "code" || key === "flag") {
    const tables = "decision_tags t CROSS JOIN decisions d ON d.seq = t.seq";
    return { tables, seq: "t.seq", conditions: [["t.dimension = ? AND t.value = ?", key, filter[key]]] };
  }
  if (key === "mandateVersion") {
    return { tables: "decisions d INDEXED BY decisions_mandate_version", seq: "d.seq", conditions: [["mandate_version > 0"]] };
  }
  return { tables: key ? `decisions d INDEXED BY decisions_${key}` : "decisions d", seq: "d.seq", conditions: [] };
}

/** Null if no decision can meet the filter. */
async function chooseWalk(db: Reader, actor: Actor, filter: DecisionFilter, match: string | undefined): Promise<Walk | null> {
  const keys = indexedIn(actor, filter);
  const timed = Boolean(filter.from || filter.to);
  const hasChoice = keys.length > (match || timed ? 0 : 1);
  const narrowest = hasChoice ? await findNarrowest(db, actor, filter) : undefined;
  if (narrowest === null) return null;
  if (match) {
    const tables = "decision_search CROSS JOIN decisions d ON d.seq = decision_search.rowid";
    return { tables, seq: "decision_search.rowid", conditions: [["decision_search MATCH ?", match]] };
  }
  if (timed && (!narrowest || narrowest.key === "account" || narrowest.size > MOST_SORTED)) {
    return { tables: `decisions d INDEXED BY decisions_${filter.account ? "account_at" : "at"}`, seq: "d.seq", conditions: [] };
  }
  return walkOf(narrowest?.key ?? keys[0], filter);
}

/** The seq of each decision that meets the filter and is within reach, in the list's order. */
export async function findDecisions(db: Reader, actor: Actor, filter: DecisionFilter, limit: number): Promise<number[]> {
  authorize(actor, "read", filter.account);
  const match = await matchExpression(db, filter.q ?? "");
  const walk = await chooseWalk(db, actor, filter, match);
  if (!walk) return [];
  const cursor = filter.cursor === undefined ? undefined : Number(filter.cursor);
  const byTime = !match && (filter.from || filter.to);
  const { where, args } = allOf([
    ...walk.conditions,
    byTime ? ["(at, d.seq) < ((SELECT at FROM decisions WHERE seq = ?), ?)", cursor, cursor] : [`${walk.seq} < ?`, cursor],
    accountCondition(actor, filter.account),
    ...EXACT_FILTERS.map((key): Condition => [`${key} = ?`, filter[key]]),
    ["mandate_version = ?", filter.mandateVersion],
    ["instr(codes, ?) > 0", filter.code && JSON.stringify(filter.code)],
    ["instr(flags, ?) > 0", filter.flag && JSON.stringify(filter.flag)],
    ["at >= ?", filter.from],
    ["at < ?", filter.to],
  ]);
  const order = byTime ? "at DESC, d.seq DESC" : `${walk.seq} DESC`;
  const sql = `SELECT d.seq AS seq FROM ${walk.tables} WHERE ${where} ORDER BY ${order} LIMIT ?`;
  return (await db.all<{ seq: number }>(sql, [...args, limit])).map(({ seq }) => seq);
}

/**
 * Every word must appear. A word that no decision holds is taken as a beginning: only then, because FTS5 reads every
 * match of a beginning before it gives the first. Each is quoted, so none is read as FTS5 syntax.
 */
async function matchExpression(db: Reader, query: string): Promise<string | undefined> {
  const terms: string[] = [];
  for (const word of query.split(/[\s\p{Cc}]+/u).filter(Boolean)) {
    const quoted = `"${word.replaceAll('"', '""')}"`;
    const known = await db.get("SELECT rowid FROM decision_search WHERE decision_search MATCH ? LIMIT 1", [quoted]);
    terms.push(known ? quoted : `${quoted}*`);
  }
  return terms.join(" ") || undefined;
}
