import { entryHourOf, type MarkedTrade } from "./marked-trades";

/** The samples behind the report's figures. A figure and the list that it links to use the same test, so they agree. */
export const TRADE_GROUPS = {
  winners: { label: "Winners", has: ({ outcome }) => outcome === "win" },
  losers: { label: "Losers", has: ({ outcome }) => outcome === "loss" },
  timed_winners: { label: "Winners with a known entry time", has: (trade) => trade.outcome === "win" && trade.openedAt !== null },
  timed_losers: { label: "Losers with a known entry time", has: (trade) => trade.outcome === "loss" && trade.openedAt !== null },
  sized: { label: "With a known size", has: ({ size }) => size !== null },
  sized_up: { label: "Sized up", has: ({ sizedUp }) => sizedUp },
  after_streak: { label: "After a losing streak", has: ({ afterStreak, size }) => afterStreak && size !== null },
  sized_up_after_streak: { label: "Sized up after a losing streak", has: ({ afterStreak, sizedUp }) => afterStreak && sizedUp },
  with_r: { label: "With a known stop", has: ({ r }) => r !== null },
} as const satisfies Record<string, { label: string; has(trade: MarkedTrade): boolean }>;

export type TradeGroup = keyof typeof TRADE_GROUPS;

interface TradeSelection {
  group?: TradeGroup;
  symbol?: string;
  /** Of the entry, in UTC. */
  hour?: number;
  trade?: string;
}

export function selectTrades(trades: readonly MarkedTrade[], { group, symbol, hour, trade: id }: TradeSelection): MarkedTrade[] {
  return trades.filter(
    (trade) =>
      (group === undefined || TRADE_GROUPS[group].has(trade)) &&
      (symbol === undefined || trade.symbol === symbol) &&
      (hour === undefined || entryHourOf(trade) === hour) &&
      (id === undefined || trade.id === id),
  );
}
