import { type Decimal, type DecimalText, dec, text, ZERO } from "@/lib/core/decimal";
import { groupBy } from "@/lib/core/records";
import type { IsoTime } from "@/lib/core/time";
import {
  entryHourOf,
  holdMsOf,
  type MarkedTrade,
  type MarkedTrades,
  markTrades,
  type TradeFacts,
  type TradeTotals,
  tradeTotalsOf,
} from "./marked-trades";
import { selectTrades } from "./selection";
import { sizeAfterLosses, suggestionOf } from "./size-after-losses";
import { MIN_SAMPLE_TRADES, WORST_SHOWN } from "./thresholds";

/** The medians are null unless both sides have enough trades. */
export type HoldTimes = Record<"winners" | "losers", { trades: number; medianMs: number | null }>;

function medianHoldMs(trades: readonly MarkedTrade[]): number {
  const sorted = Float64Array.from(trades, (trade) => holdMsOf(trade) ?? 0).sort();
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

export function holdTimes(trades: readonly MarkedTrade[]): HoldTimes {
  const winners = selectTrades(trades, { group: "timed_winners" });
  const losers = selectTrades(trades, { group: "timed_losers" });
  const enough = Math.min(winners.length, losers.length) >= MIN_SAMPLE_TRADES;
  return {
    winners: { trades: winners.length, medianMs: enough ? medianHoldMs(winners) : null },
    losers: { trades: losers.length, medianMs: enough ? medianHoldMs(losers) : null },
  };
}

const MAX_STRETCHES = 120;

interface CurvePoint {
  at: IsoTime;
  value: DecimalText;
}

/** The running net. A long history keeps the low, the high and the end of each stretch, so that no peak is smoothed away. */
function curveOf(trades: readonly TradeFacts[]): CurvePoint[] {
  const stretch = Math.ceil(trades.length / MAX_STRETCHES);
  const points: CurvePoint[] = [];
  let total: Decimal = ZERO;
  for (let start = 0; start < trades.length; start += stretch) {
    const running = trades.slice(start, start + stretch).map(({ closedAt, net }) => {
      total = total.plus(net);
      return { at: closedAt, total };
    });
    const low = running.reduce((least, point) => (point.total.lt(least.total) ? point : least));
    const high = running.reduce((most, point) => (point.total.gt(most.total) ? point : most));
    const kept = running.filter((point) => point === low || point === high || point === running.at(-1));
    points.push(...kept.map((point) => ({ at: point.at, value: text(point.total) })));
  }
  return points;
}

export type HourTotals = TradeTotals & { hour: number };

/** The few that lost most, worst first; of equals, the earlier. */
function worstOf<Item extends { net: DecimalText }>(items: readonly Item[]): Item[] {
  let worst: Item[] = [];
  for (const item of items) {
    if (dec(item.net).gte(worst[WORST_SHOWN - 1]?.net ?? 0)) continue;
    worst = [...worst, item].sort((a, b) => dec(a.net).cmp(b.net)).slice(0, WORST_SHOWN);
  }
  return worst;
}

function meanR(trades: readonly MarkedTrade[]): { trades: number; mean: number | null } {
  const known = selectTrades(trades, { group: "with_r" });
  const total = known.reduce((sum, { r }) => sum + (r ?? 0), 0);
  return { trades: known.length, mean: known.length >= MIN_SAMPLE_TRADES ? total / known.length : null };
}

function reportOf(marked: MarkedTrades) {
  const { currency, trades } = marked;
  const byHour = groupBy(trades, entryHourOf);
  const hours = Array.from({ length: 24 }, (_, hour) => ({ hour, ...tradeTotalsOf(byHour.get(hour) ?? []) }));
  const symbols = [...groupBy(trades, ({ symbol }) => symbol)].map(([symbol, group]) => ({ symbol, ...tradeTotalsOf(group) }));
  const sizing = sizeAfterLosses(marked);
  return {
    currency,
    ...tradeTotalsOf(trades),
    firstClosedAt: trades[0]?.closedAt ?? "",
    lastClosedAt: trades.at(-1)?.closedAt ?? "",
    winners: tradeTotalsOf(selectTrades(trades, { group: "winners" })),
    losers: tradeTotalsOf(selectTrades(trades, { group: "losers" })),
    /** Of the trades with a known stop. The mean is null with too few. */
    r: meanR(trades),
    sizeAfterLosses: sizing,
    holdTimes: holdTimes(trades),
    worstSymbols: worstOf(symbols),
    worstHours: worstOf(hours.filter((hour) => hour.trades >= MIN_SAMPLE_TRADES)),
    worstTrades: worstOf(trades),
    /** All 24 UTC hours, by entry. */
    hours,
    curve: curveOf(trades),
    suggestion: suggestionOf(sizing),
  };
}

/** Where the closed trades of one currency lost money. */
export type LossReport = ReturnType<typeof reportOf>;

/** One report for each currency, the one with the most trades first. */
export const lossReports = (trades: readonly TradeFacts[]): LossReport[] => markTrades(trades).map(reportOf);
