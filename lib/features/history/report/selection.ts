import { z } from "zod";
import { accountIdSchema } from "@/lib/core/names";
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

type TradeGroup = keyof typeof TRADE_GROUPS;

type TradeSelection = Pick<TradesParams, "group" | "symbol" | "hour" | "trade">;

export function selectTrades(trades: readonly MarkedTrade[], { group, symbol, hour, trade: id }: TradeSelection): MarkedTrade[] {
  return trades.filter(
    (trade) =>
      (group === undefined || TRADE_GROUPS[group].has(trade)) &&
      (symbol === undefined || trade.symbol === symbol) &&
      (hour === undefined || entryHourOf(trade) === hour) &&
      (id === undefined || trade.id === id),
  );
}

const reportParamsSchema = z.strictObject({ account: accountIdSchema, currency: z.string().max(40).optional() });
export type ReportParams = z.output<typeof reportParamsSchema>;

export const tradesParamsSchema = reportParamsSchema.extend({
  group: z.enum(Object.keys(TRADE_GROUPS) as TradeGroup[]).optional(),
  symbol: z.string().max(200).optional(),
  /** Of the entry, in UTC. */
  hour: z.coerce.number().int().min(0).max(23).optional(),
  trade: z.string().max(400).optional(),
  order: z.enum(["newest", "worst"]).optional(),
  page: z.coerce.number().int().min(1).optional(),
});
export type TradesParams = z.output<typeof tradesParamsSchema>;
