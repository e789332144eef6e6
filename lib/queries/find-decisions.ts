import type { Reader } from "@/db/database";
import { matchExpression } from "@/db/views/search";
import { type Actor, authorize } from "@/lib/core/actor";
import { accountCondition, allOf, type Condition } from "./conditions";
import type { DecisionFilter } from "./list-decisions";

/** Each has an index of its name. The likeliest to be narrow come first. */
const EXACT_FILTERS = ["symbol", "strategy", "agent", "model", "verdict", "evidence"] as const;

/** An index that gives candidates newest first, so that reading stops at the end of the page. */
interface Walk {
  tables: string;
  order: string;
  conditions: Condition[];
}

function walkFor(actor: Actor, filter: DecisionFilter, match: string | undefined): Walk {
  const cursor = filter.cursor === undefined ? undefined : Number(filter.cursor);
  const along = (tables: string, seq: string, ...conditions: Condition[]): Walk => ({
    tables,
    order: `${seq} DESC`,
    conditions: [...conditions, [`${seq} < ?`, cursor]],
  });
  if (match) {
    const tables = "decision_search CROSS JOIN decisions d ON d.seq = decision_search.rowid";
    return along(tables, "decision_search.rowid", ["decision_search MATCH ?", match]);
  }
  if (filter.from || filter.to) {
    return {
      tables: `decisions d INDEXED BY ${filter.account ? "decisions_account_at" : "decisions_at"}`,
      order: "at DESC, seq DESC",
      conditions: [["(at, seq) < ((SELECT at FROM decisions WHERE seq = ?), ?)", cursor, cursor]],
    };
  }
  const tag = (["flag", "code"] as const).find((key) => filter[key]);
  if (tag && !filter.account) {
    const tables = "decision_tags t CROSS JOIN decisions d ON d.seq = t.seq";
    return along(tables, "t.seq", ["t.dimension = ? AND t.value = ?", tag, filter[tag]]);
  }
  const column = filter.account || actor.accounts ? "account" : EXACT_FILTERS.find((key) => filter[key]);
  return along(column ? `decisions d INDEXED BY decisions_${column}` : "decisions d", "d.seq");
}

/** The seq of each decision that meets the filter and is within reach, in the list's order. */
export async function findDecisions(db: Reader, actor: Actor, filter: DecisionFilter, limit: number): Promise<number[]> {
  authorize(actor, "read", filter.account);
  const { tables, order, conditions } = walkFor(actor, filter, await matchExpression(db, filter.q ?? ""));
  const { where, args } = allOf([
    ...conditions,
    accountCondition(actor, filter.account),
    ...EXACT_FILTERS.map((key): Condition => [`${key} = ?`, filter[key]]),
    ["mandate_version = ?", filter.mandateVersion],
    ["instr(codes, ?) > 0", filter.code && JSON.stringify(filter.code)],
    ["instr(flags, ?) > 0", filter.flag && JSON.stringify(filter.flag)],
    ["at >= ?", filter.from],
    ["at < ?", filter.to],
  ]);
  const sql = `SELECT d.seq AS seq FROM ${tables} WHERE ${where} ORDER BY ${order} LIMIT ?`;
  return (await db.all<{ seq: number }>(sql, [...args, limit])).map(({ seq }) => seq);
}
