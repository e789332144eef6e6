import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { listImports } from "@/lib/history/fill-store";
import { type LossReport, lossReports } from "@/lib/history/report/loss-report";
import { loadTradeFacts } from "./trade-facts";

export interface AccountReport {
  /** One for each currency in which the account has closed a trade. */
  reports: LossReport[];
  /** What the history was known to lack at its latest import. */
  gaps: string[];
}

export async function readLossReports(db: Database, actor: Actor, { account }: { account: string }): Promise<AccountReport> {
  const reports = lossReports(await loadTradeFacts(db, actor, account));
  const [latest] = await listImports(db, account, 1);
  return { reports, gaps: latest?.gaps ?? [] };
}
