import { symbolOf } from "@/lib/core/action";
import type { LogEvent } from "@/lib/core/events";
import type { Statement } from "../database";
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

/** Every word must appear, whole or as a beginning. Each is quoted, so none is read as FTS5 syntax. */
export function matchExpression(query: string): string | null {
  const words = query.split(/[\s\p{Cc}]+/u).filter(Boolean);
  return words.length > 0 ? words.map((word) => `"${word.replaceAll('"', '""')}"*`).join(" ") : null;
}
