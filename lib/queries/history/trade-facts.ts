import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import type { TradeFacts } from "@/lib/history/report/marked-trades";
import { eachTrade } from "@/lib/history/trade-store";

/** Every closed trade of an account, without the texts that would fill memory. */
export async function loadTradeFacts(db: Database, actor: Actor, account: string): Promise<TradeFacts[]> {
  authorize(actor, "read", account);
  const facts: TradeFacts[] = [];
  for await (const { id, symbol, openedAt, closedAt, size, currency, net, r } of eachTrade(db, { account })) {
    facts.push({ id, symbol, openedAt, closedAt, size, currency, net, r });
  }
  return facts;
}
