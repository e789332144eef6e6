import { LRUCache } from "lru-cache";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { listImports } from "../trades/fill-store";
import { eachTrade, latestTradeEvent } from "../trades/trade-store";
import { type LossReport, lossReports } from "./loss-report";
import type { TradeFacts } from "./marked-trades";

const MAX_CACHED_ACCOUNTS = 8;
const MAX_CACHED_TRADES = 500_000;

const caches = new WeakMap<Database, LRUCache<string, { seq: number; facts: TradeFacts[] }>>();

/** Every closed trade of an account, without its long texts. It gives the same array until the account's trades change. */
export async function loadClosedTrades(db: Database, actor: Actor, account: string): Promise<TradeFacts[]> {
  authorize(actor, "read", account);
  const cache = caches.get(db) ?? new LRUCache({ max: MAX_CACHED_ACCOUNTS, maxSize: MAX_CACHED_TRADES });
  caches.set(db, cache);
  const seq = await latestTradeEvent(db, account);
  const cached = cache.get(account);
  if (cached?.seq === seq) return cached.facts;
  const facts: TradeFacts[] = [];
  for await (const { id, symbol, openedAt, closedAt, size, currency, net, r } of eachTrade(db, { account, knownBySeq: seq })) {
    facts.push({ id, symbol, openedAt, closedAt, size, currency, net, r });
  }
  // An account with more trades than the limit is still cached, alone.
  cache.set(account, { seq, facts }, { size: Math.min(facts.length || 1, MAX_CACHED_TRADES) });
  return facts;
}

interface AccountReport {
  /** One for each currency in which the account has closed a trade. */
  reports: LossReport[];
  /** What the history was known to lack at its latest import. */
  gaps: string[];
}

const reportsOf = new WeakMap<TradeFacts[], LossReport[]>();

export async function readLossReports(db: Database, actor: Actor, { account }: { account: string }): Promise<AccountReport> {
  const facts = await loadClosedTrades(db, actor, account);
  const reports = reportsOf.get(facts) ?? lossReports(facts);
  reportsOf.set(facts, reports);
  const [latest] = await listImports(db, account, 1);
  return { reports, gaps: latest?.gaps ?? [] };
}
