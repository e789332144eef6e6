import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import type { DecisionRow } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { type DecisionFilter, listDecisions } from "./list-decisions";

export type ExportRow = Omit<DecisionRow, "seq"> & { rationale: string | null; noTradeReason: string | null };

export interface ExportPage {
  items: ExportRow[];
  nextCursor: string | null;
}

/** A page of the list, with the agent's own words from the log. */
export async function readExportPage(db: Database, actor: Actor, filter: DecisionFilter): Promise<ExportPage> {
  const { items, nextCursor } = await listDecisions(db, actor, filter);
  const events = await findEvents(db, { seqs: items.map(({ seq }) => seq), types: ["decision.proposed"] });
  const proposals = new Map(events.map(({ seq, body }) => [seq, body]));
  const withWords = ({ seq, ...row }: DecisionRow): ExportRow => {
    const { rationale = null, action } = proposals.get(seq) ?? {};
    return { ...row, rationale, noTradeReason: (action?.type === "no_trade" && action.reason) || null };
  };
  return { items: items.map(withWords), nextCursor };
}
