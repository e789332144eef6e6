import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import type { HistoryImported } from "@/lib/core/events/history";
import type { EvidenceLevel } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import { withinReach } from "@/lib/features/accounts";
import { countTrades, listTrades } from "../trades/trade-store";

const PAGE_SIZE = 50;
const IMPORTS_SHOWN = 20;

export interface HistoryAccount {
  id: string;
  evidence: EvidenceLevel;
  trades: number;
  lastClosedAt: IsoTime | null;
}

export type ImportRow = HistoryImported & { seq: number; at: IsoTime; account: string };

export interface HistoryOverview {
  accounts: HistoryAccount[];
  next: string | null;
  /** The latest, newest first. */
  imports: ImportRow[];
}

async function latestImports(db: Database, actor: Actor): Promise<ImportRow[]> {
  const reach = withinReach(actor, "i.account");
  const rows = await db.all<{ seq: number }>(
    `SELECT i.seq FROM history_imports i
     WHERE ${reach.sql} ORDER BY i.seq DESC LIMIT ${IMPORTS_SHOWN}`,
    reach.args,
  );
  const events = await findEvents(db, { seqs: rows.map(({ seq }) => seq), types: ["history.imported"], newestFirst: true });
  return events.map(({ seq, at, account, body }) => ({ ...body, seq, at, account: account ?? "" }));
}

/** The accounts that have a closed trade or an import. */
export async function readHistoryOverview(
  db: Database,
  actor: Actor,
  { after = "" }: { after?: string },
): Promise<HistoryOverview> {
  authorize(actor, "read");
  const reach = withinReach(actor, "a.id");
  const found = await db.all<Pick<HistoryAccount, "id" | "evidence">>(
    `SELECT a.id, a.evidence FROM accounts a WHERE ${reach.sql} AND a.id > ?
       AND (EXISTS (SELECT 1 FROM history_imports WHERE account = a.id) OR EXISTS (SELECT 1 FROM trades WHERE account = a.id))
     ORDER BY a.id LIMIT ${PAGE_SIZE + 1}`,
    [...reach.args, after],
  );
  const accounts: HistoryAccount[] = [];
  for (const { id, evidence } of found.slice(0, PAGE_SIZE)) {
    const [last] = await listTrades(db, { account: id, newestFirst: true, limit: 1 });
    accounts.push({ id, evidence, trades: await countTrades(db, { account: id }), lastClosedAt: last?.closedAt ?? null });
  }
  const next = found.length > PAGE_SIZE ? (accounts.at(-1)?.id ?? null) : null;
  return { accounts, next, imports: await latestImports(db, actor) };
}
