import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { listImports } from "../trades/fill-store";
import { type LossReport, lossReports } from "./loss-report";
import type { TradeFacts } from "./marked-trades";
import { loadTradeFacts } from "./trade-facts";

export interface AccountReport {
  /** One for each currency in which the account has closed a trade. */
  reports: LossReport[];
  /** What the history was known to lack at its latest import. */
  gaps: string[];
}

const reportsOf = new WeakMap<TradeFacts[], LossReport[]>();

export async function readLossReports(db: Database, actor: Actor, { account }: { account: string }): Promise<AccountReport> {
  const facts = await loadTradeFacts(db, actor, account);
  const reports = reportsOf.get(facts) ?? lossReports(facts);
  reportsOf.set(facts, reports);
  const [latest] = await listImports(db, account, 1);
  return { reports, gaps: latest?.gaps ?? [] };
}
