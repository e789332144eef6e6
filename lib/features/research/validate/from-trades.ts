import type { Reader } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { DAY_MS } from "@/lib/core/time";
import type { TradeFilter } from "@/lib/core/trade";
import { eachTrade } from "@/lib/features/history";
import { checkLength, groupedBy, type ReturnSeries, YEAR_MS } from "./series";

interface TradeResult {
  openedMs: number | null;
  closedMs: number;
  net: number;
  regime?: string;
}

const dayOf = (ms: number): number => Math.floor(ms / DAY_MS);

/** Net results by UTC day. Days without a trade count as zero: leaving them out would inflate the Sharpe ratio. */
export function seriesOfTrades(trades: readonly TradeResult[], name: string, format: ReturnSeries["format"]): ReturnSeries {
  const first = trades.reduce(
    (day, { openedMs, closedMs }) => Math.min(day, dayOf(openedMs ?? closedMs), dayOf(closedMs)),
    Infinity,
  );
  const last = trades.reduce((day, { closedMs }) => Math.max(day, dayOf(closedMs)), -Infinity);
  const days = Math.max(0, last - first + 1);
  checkLength(days, name);
  const returns = new Array<number>(days).fill(0);
  for (const { closedMs, net } of trades) returns[dayOf(closedMs) - first] = (returns[dayOf(closedMs) - first] ?? 0) + net;

  const holds = trades.map(({ openedMs, closedMs }) => dayOf(closedMs) - dayOf(openedMs ?? closedMs)).sort((a, b) => a - b);
  const groups = groupedBy(
    trades.map(({ regime }) => regime ?? null),
    trades.map(({ net }) => net),
  );
  return {
    name,
    format,
    unit: "money",
    returns,
    timesMs: returns.map((_, day) => (first + day) * DAY_MS),
    periodsPerYear: YEAR_MS / DAY_MS,
    holdPeriods: Math.max(1, holds[Math.floor(holds.length * 0.95)] ?? 0),
    ...(groups.length > 1 && { regimes: { basis: "regime at entry", groups } }),
    notes: [
      `${trades.length} closed trades, net of fees, by the UTC day on which they closed. Swings while they were open are not seen.`,
    ],
  };
}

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
