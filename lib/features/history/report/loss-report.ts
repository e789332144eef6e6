import { type Decimal, type DecimalText, dec, text, ZERO } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";
import { type HoldTimes, holdTimes } from "./hold-times";
import { entryHourOf, groupBy, type MarkedTrade, type MarkedTrades, markTrades, type TradeFacts } from "./marked-trades";
import { selectTrades } from "./selection";
import { type SizeAfterLosses, type Suggestion, sizeAfterLosses, suggestionOf } from "./size-after-losses";
import { type Tally, tallyOf } from "./tally";
import { LEAST_TRADES, WORST_SHOWN } from "./thresholds";

const MOST_STRETCHES = 120;

interface CurvePoint {
  at: IsoTime;
  value: DecimalText;
}

/** The running net. A long history keeps the low, the high and the end of each stretch, so that no peak is smoothed away. */
function curveOf(trades: readonly TradeFacts[]): CurvePoint[] {
  const stretch = Math.ceil(trades.length / MOST_STRETCHES);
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

export type HourTally = Tally & { hour: number };

/** Where the closed trades of one currency lost money. */
export interface LossReport extends Tally {
  currency: string;
  firstClosedAt: IsoTime;
  lastClosedAt: IsoTime;
  winners: Tally;
  losers: Tally;
  /** Of the trades with a known stop. The mean is null with too few. */
  r: { trades: number; mean: number | null };
  sizeAfterLosses: SizeAfterLosses;
  holdTimes: HoldTimes;
  worstSymbols: (Tally & { symbol: string })[];
  worstHours: HourTally[];
  worstTrades: MarkedTrade[];
  /** All 24 UTC hours, by entry. */
  hours: HourTally[];
  curve: CurvePoint[];
  suggestion: Suggestion | null;
}

/** The few that lost most, worst first; of equals, the earlier. */
function worstOf<Item extends { net: DecimalText }>(items: readonly Item[]): Item[] {
  let worst: Item[] = [];
  for (const item of items) {
    if (dec(item.net).gte(worst[WORST_SHOWN - 1]?.net ?? 0)) continue;
    worst = [...worst, item].sort((a, b) => dec(a.net).cmp(b.net)).slice(0, WORST_SHOWN);
  }
  return worst;
}

function meanR(trades: readonly MarkedTrade[]): LossReport["r"] {
  const known = selectTrades(trades, { group: "with_r" });
  const total = known.reduce((sum, { r }) => sum + (r ?? 0), 0);
  return { trades: known.length, mean: known.length >= LEAST_TRADES ? total / known.length : null };
}

function reportOf(marked: MarkedTrades): LossReport {
  const { currency, trades } = marked;
  const byHour = groupBy(trades, entryHourOf);
  const hours = Array.from({ length: 24 }, (_, hour) => ({ hour, ...tallyOf(byHour.get(hour) ?? []) }));
  const symbols = [...groupBy(trades, ({ symbol }) => symbol)].map(([symbol, group]) => ({ symbol, ...tallyOf(group) }));
  const sizing = sizeAfterLosses(marked);
  return {
    currency,
    ...tallyOf(trades),
    firstClosedAt: trades[0]?.closedAt ?? "",
    lastClosedAt: trades.at(-1)?.closedAt ?? "",
    winners: tallyOf(selectTrades(trades, { group: "winners" })),
    losers: tallyOf(selectTrades(trades, { group: "losers" })),
    r: meanR(trades),
    sizeAfterLosses: sizing,
    holdTimes: holdTimes(trades),
    worstSymbols: worstOf(symbols),
    worstHours: worstOf(hours.filter((hour) => hour.trades >= LEAST_TRADES)),
    worstTrades: worstOf(trades),
    hours,
    curve: curveOf(trades),
    suggestion: suggestionOf(sizing),
  };
}

/** One report for each currency, the one with the most trades first. */
export const lossReports = (trades: readonly TradeFacts[]): LossReport[] => markTrades(trades).map(reportOf);
