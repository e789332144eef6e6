import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { dayOf } from "@/lib/core/calendar";
import type { TradeFilter } from "@/lib/core/trade";
import { eachTrade, listImports, listTrades } from "@/lib/features/history";
import { periodOf, type ReflectionParams } from "./period";
import { reflect } from "./reflect";
import type { ReflectedTrade } from "./summary";

/** Of the period that holds `date`, else the latest closed trade. Null if the account has closed none. */
export async function readReflections(db: Database, actor: Actor, params: ReflectionParams) {
  const { account, timezone } = params;
  authorize(actor, "read", account);
  async function firstDay(filter: Omit<TradeFilter, "account">): Promise<string | null> {
    const [trade] = await listTrades(db, { ...filter, account, limit: 1 });
    return trade ? dayOf(trade.closedAt, timezone) : null;
  }

  const latest = await firstDay({ newestFirst: true });
  if (latest === null) return null;
  const period = periodOf(params.period, params.date ?? latest, timezone);
  const trades: ReflectedTrade[] = [];
  for await (const trade of eachTrade(db, { account, from: period.baselineFrom, to: period.to })) {
    const { id, symbol, openedAt, closedAt, size, currency, net, r, strategy, confidence } = trade;
    trades.push({ id, symbol, openedAt, closedAt, size, currency, net, r, strategy, confidence });
  }
  const [lastImport] = await listImports(db, account, 1);
  return {
    period,
    reflections: reflect(trades, period),
    /** The nearest days outside the period on which a trade closed. */
    earlier: await firstDay({ to: period.from, newestFirst: true }),
    later: await firstDay({ from: period.to }),
    gaps: lastImport?.gaps ?? [],
  };
}

export type AccountReflections = NonNullable<Awaited<ReturnType<typeof readReflections>>>;
