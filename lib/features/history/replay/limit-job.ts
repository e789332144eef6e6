import type { DatabaseSource } from "@/db/location";
import { openDatabase } from "@/db/open";
import type { Actor } from "@/lib/core/actor";
import type { RoundTrip } from "@/lib/core/trade";
import { loadHistory } from "../trades/load-history";
import { eachTrade } from "../trades/trade-store";
import type { SizeAfterLossesLimit } from "./adopt-limit";
import { type LimitReplay, replayLimit } from "./replay-limit";

export interface LimitJob {
  account: string;
  currency?: string;
  limit: SizeAfterLossesLimit;
  actor: Actor;
  /** Where the account's history is. It is only read. */
  database: DatabaseSource;
}

export async function replayAccountLimit({ account, currency, limit, database }: LimitJob): Promise<LimitReplay> {
  const db = await openDatabase(database.location, { readOnly: true, authToken: database.authToken });
  try {
    const trades: RoundTrip[] = [];
    for await (const trade of eachTrade(db, { account, currency })) if (trade.origin === "reported") trades.push(trade);
    const reported = { trades, open: {}, beliefs: [], plans: [] };
    return await replayLimit({ ...(await loadHistory(db, account)), reported }, limit, currency);
  } finally {
    db.close();
  }
}
