import { symbolOf } from "@/lib/core/action";
import type { LogEvent } from "@/lib/core/events/events";
import type { Reader, Statement } from "../database";
import type { Projection } from "./sql";

function searchRow({ seq, body }: LogEvent<"decision.proposed">): Statement {
  const { action } = body;
  const parts = [
    body.requestId,
    symbolOf(action),
    body.strategy,
    body.rationale,
    action.type === "no_trade" ? action.reason : null,
  ];
  return {
    sql: "INSERT INTO decision_search (rowid, words) VALUES (?, ?)",
    args: [seq, parts.filter(Boolean).join("\n").replaceAll("\0", " ")],
  };
}

export const searchProjection: Projection = { "decision.proposed": (event) => [searchRow(event)] };

/**
 * Every word must appear. A word that no decision holds is taken as a beginning: only then, because FTS5 reads every
 * match of a beginning before it gives the first. Each is quoted, so none is read as FTS5 syntax.
 */
export async function matchExpression(db: Reader, query: string): Promise<string | undefined> {
  const terms: string[] = [];
  for (const word of query.split(/[\s\p{Cc}]+/u).filter(Boolean)) {
    const quoted = `"${word.replaceAll('"', '""')}"`;
    const known = await db.get("SELECT rowid FROM decision_search WHERE decision_search MATCH ? LIMIT 1", [quoted]);
    terms.push(known ? quoted : `${quoted}*`);
  }
  return terms.join(" ") || undefined;
}
