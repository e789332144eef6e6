import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { eachTrade, latestTradeEvent } from "../trades/trade-store";
import type { TradeFacts } from "./marked-trades";

const ACCOUNTS_KEPT = 8;
const TRADES_KEPT = 500_000;

/** By account, the least recently read first. */
type Kept = Map<string, { seq: number; facts: TradeFacts[] }>;
const caches = new WeakMap<Database, Kept>();

async function readFacts(db: Database, account: string, knownBySeq: number): Promise<TradeFacts[]> {
  const facts: TradeFacts[] = [];
  for await (const { id, symbol, openedAt, closedAt, size, currency, net, r } of eachTrade(db, { account, knownBySeq })) {
    facts.push({ id, symbol, openedAt, closedAt, size, currency, net, r });
  }
  return facts;
}

function trim(kept: Kept): void {
  for (const account of kept.keys()) {
    const trades = [...kept.values()].reduce((sum, { facts }) => sum + facts.length, 0);
    if (kept.size === 1 || (kept.size <= ACCOUNTS_KEPT && trades <= TRADES_KEPT)) return;
    kept.delete(account);
  }
}

/** Every closed trade of an account, without the texts that would fill memory. The same array until its trades change. */
export async function loadTradeFacts(db: Database, actor: Actor, account: string): Promise<TradeFacts[]> {
  authorize(actor, "read", account);
  const kept: Kept = caches.get(db) ?? new Map();
  caches.set(db, kept);
  const seq = await latestTradeEvent(db, account);
  const last = kept.get(account);
  const facts = last?.seq === seq ? last.facts : await readFacts(db, account, seq);
  kept.delete(account);
  kept.set(account, { seq, facts });
  trim(kept);
  return facts;
}
