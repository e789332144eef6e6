import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import type { Trade } from "@/lib/core/trade";
import { findTrade } from "../trades/trade-store";
import { type MarkedTrade, markTrades, type TradeTotals, tradeTotalsOf } from "./marked-trades";
import type { TradesParams } from "./params";
import { loadClosedTrades } from "./read-report";
import { selectTrades } from "./selection";

const PAGE_SIZE = 50;

export type TradeRow = Trade & Pick<MarkedTrade, "afterStreak" | "sizedUp">;

export interface TradePage {
  /** The one that the rows are in, and all that the account has. */
  currency: string | null;
  currencies: string[];
  /** Of the whole selection. */
  total: TradeTotals;
  page: number;
  pages: number;
  rows: TradeRow[];
}

/** The trades behind a figure of the report. */
export async function pageTrades(db: Database, actor: Actor, params: TradesParams): Promise<TradePage> {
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
  return { currency, currencies: marked.map((group) => group.currency), total: tradeTotalsOf(selected), page, pages, rows };
}
