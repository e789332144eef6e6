import type { Database } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { decisions } from "@/db/schema";
import type { LogEvent } from "@/lib/core/events/events";
import { formatCount, type KindRules, type Wording } from "./kind";

/** A hold that has ended meanwhile needs nobody. */
async function wordHolds(events: LogEvent[], db: Database): Promise<(Wording | null)[]> {
  const opened = events.flatMap((event) => (event.type === "hold.opened" ? event.body : []));
  const latest = new Map(opened.map((hold) => [hold.decisionId, hold]));
  const rows = await db.orm
    .select(columnsOf(decisions, "id", "agent", "side", "symbol", "holdStatus"))
    .from(decisions)
    .where(among(decisions.id, [...latest.keys()]));
  const byId = new Map(rows.map((row) => [row.id, row]));
  return opened.map((hold) => {
    const row = byId.get(hold.decisionId);
    if (row?.holdStatus !== "waiting" || latest.get(row.id) !== hold) return null;
    return {
      title: "An order needs approval",
      lines: [`${row.agent} asks to ${row.side} ${hold.qty} ${row.symbol}. It expires at ${hold.expiresAt}.`],
      path: `/approvals/${row.id}`,
    };
  });
}

export const HOLD_KINDS = {
  hold: {
    label: "Held orders",
    many: (count) => `${formatCount(count)} orders need approval`,
    manyPath: (account) => `/approvals?account=${account}`,
    events: ["hold.opened"],
    word: wordHolds,
  },
} satisfies KindRules;
