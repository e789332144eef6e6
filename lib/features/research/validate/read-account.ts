import type { Reader } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { TradeFilter } from "@/lib/core/trade";
import { eachTrade } from "@/lib/features/history";
import { seriesOfTrades, type TradeResult } from "./from-trades";
import type { ReturnSeries } from "./series";

type AccountScope = Pick<TradeFilter, "account" | "strategy" | "symbol" | "currency">;

export async function readAccountSeries(db: Reader, actor: Actor, scope: AccountScope): Promise<ReturnSeries> {
  authorize(actor, "read", scope.account);
  const trades: TradeResult[] = [];
  const currencies = new Set<string>();
  for await (const { openedAt, closedAt, net, currency, context } of eachTrade(db, scope)) {
    currencies.add(currency);
    const openedMs = openedAt === null ? null : Date.parse(openedAt);
    trades.push({ openedMs, closedMs: Date.parse(closedAt), net: Number(net), regime: context?.regime });
  }
  const name = [scope.account, scope.strategy, scope.symbol].filter(Boolean).join(" ");
  if (trades.length === 0) throw refusal("not_found", `${name}: no closed trade matches.`);
  const listed = [...currencies].sort().join(", ");
  if (currencies.size > 1)
    throw refusal("invalid_input", `${name}: the trades are in ${listed}, which cannot be added together. Name one currency.`);
  return seriesOfTrades(trades, `${name} (${listed})`, "trades");
}
