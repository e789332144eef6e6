import { LRUCache } from "lru-cache";
import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import type { Trade } from "@/lib/core/trade";
import { listImports } from "../trades/fill-store";
import { eachTrade, findTrade, latestTradeEvent } from "../trades/trade-store";
import { type LossReport, lossReports } from "./loss-report";
import { type MarkedTrade, markTrades, type TradeFacts, tradeTotalsOf } from "./marked-trades";
import { selectTrades, type TradesParams } from "./selection";

const MAX_CACHED_ACCOUNTS = 8;
const MAX_CACHED_TRADES = 500_000;

const caches = new WeakMap<Database, LRUCache<string, { seq: number; facts: TradeFacts[] }>>();

/** Every closed trade of an account, without its long texts. It gives the same array until the account's trades change. */
async function loadClosedTrades(db: Database, actor: Actor, account: string): Promise<TradeFacts[]> {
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

const PAGE_SIZE = 50;

export type TradeRow = Trade & Pick<MarkedTrade, "afterStreak" | "sizedUp">;

/** The trades behind a figure of the report. */
export async function pageTrades(db: Database, actor: Actor, params: TradesParams) {
  const marked = markTrades(await loadClosedTrades(db, actor, params.account));
  const selections = marked.map(({ currency, trades }) => ({ currency, trades: selectTrades(trades, params) }));
  const currency = params.currency ?? (selections.find(({ trades }) => trades.length > 0) ?? selections[0])?.currency ?? null;
  const selected = selections.find((selection) => selection.currency === currency)?.trades ?? [];
  const ordered =
    params.order === "worst"
      ? selected
          .map((trade) => ({ trade, net: dec(trade.net) }))
          .sort((a, b) => a.net.cmp(b.net))
          .map(({ trade }) => trade)
      : selected.toReversed();

  const pages = Math.max(1, Math.ceil(ordered.length / PAGE_SIZE));
  const page = Math.min(params.page ?? 1, pages);
  const rows: TradeRow[] = [];
  for (const { id, afterStreak, sizedUp } of ordered.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)) {
    const trade = await findTrade(db, params.account, id);
    if (trade) rows.push({ ...trade, afterStreak, sizedUp });
  }
  // The rows are in `currency`, one of all that the account has. `total` is of the whole selection.
  return { currency, currencies: marked.map((group) => group.currency), total: tradeTotalsOf(selected), page, pages, rows };
}

export type TradePage = Awaited<ReturnType<typeof pageTrades>>;
