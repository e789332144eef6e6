import { and, eq, exists, gt, or, type SQL } from "drizzle-orm";
import type { Database } from "@/db/database";
import { columnsOf, withinReach } from "@/db/filters";
import { accounts, historyImports, trades } from "@/db/schema";
import { type Actor, authorize } from "@/lib/core/actor";
import type { HistoryImported } from "@/lib/core/events/history";
import type { EvidenceLevel } from "@/lib/core/names";
import type { IsoTime } from "@/lib/core/time";
import { findImportEvents } from "../trades/fill-store";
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

async function latestImports(db: Database, actor: Actor): Promise<ImportRow[]> {
  const events = await findImportEvents(db, withinReach(actor, historyImports.account), IMPORTS_SHOWN);
  return events.map(({ seq, at, account, body }) => ({ ...body, seq, at, account: account ?? "" }));
}

/** The accounts that have a closed trade or an import, and the latest imports, newest first. */
export async function readHistoryOverview(db: Database, actor: Actor, { after = "" }: { after?: string }) {
  authorize(actor, "read");
  const hasRowsIn = (table: typeof historyImports | typeof trades): SQL =>
    exists(db.orm.select({ account: table.account }).from(table).where(eq(table.account, accounts.id)));
  const found = await db.orm
    .select(columnsOf(accounts, "id", "evidence"))
    .from(accounts)
    .where(and(withinReach(actor, accounts.id), gt(accounts.id, after), or(hasRowsIn(historyImports), hasRowsIn(trades))))
    .orderBy(accounts.id)
    .limit(PAGE_SIZE + 1);
  const shown: HistoryAccount[] = [];
  for (const { id, evidence } of found.slice(0, PAGE_SIZE)) {
    const [last] = await listTrades(db, { account: id, newestFirst: true, limit: 1 });
    shown.push({ id, evidence, trades: await countTrades(db, { account: id }), lastClosedAt: last?.closedAt ?? null });
  }
  const next = found.length > PAGE_SIZE ? (shown.at(-1)?.id ?? null) : null;
  return { accounts: shown, next, imports: await latestImports(db, actor) };
}
