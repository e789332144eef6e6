import { expect, test } from "vitest";
import type { History, HistoryFill } from "@/lib/core/history/history";
import { iso } from "@/lib/core/time";
import { inventedHistory } from "@/lib/features/demo/invented-history";
import { lossReports } from "../report/loss-report";
import { roundTripsOf } from "../trades/round-trips";
import { MAX_REPLAYED_FILLS, replayLimit } from "./replay-limit";

const LIMIT = { losses: 2, multiple: "1.5" };
const START_MS = Date.UTC(2025, 0, 6, 15);

function historyOf(...orders: [side: HistoryFill["side"], qty: number, price: number][]): History {
  const fills = orders.map(([side, qty, price], index) => ({
    ...{ id: `f${index}`, orderId: `o${index}`, at: iso(START_MS + index * 60_000), symbol: "ACME" },
    ...{ side, qty: `${qty}`, price: `${price}`, fee: "0" },
  }));
  return { format: "csv", venue: "test", currency: "USD", fills, repeats: 0, skipped: {} };
}

const TWO_LOSSES: Parameters<typeof historyOf> = [
  ["buy", 10, 100],
  ["sell", 10, 99],
  ["buy", 10, 100],
  ["sell", 10, 99],
];

test("stops each oversized entry after a streak, and counts their trade once", async () => {
  const history = historyOf(...TWO_LOSSES, ["buy", 20, 100], ["buy", 10, 100], ["sell", 30, 90], ["sell", 40, 100]);
  expect(await replayLimit(history, LIMIT)).toMatchObject({
    orders: 8,
    stopped: 3,
    trades: { count: 1, net: { USD: "-300" } },
    shown: [
      { at: history.fills[4].at, qty: "20", actual: "2000", limit: "1500", trade: { net: "-300" } },
      { qty: "10", actual: "3000", limit: "1500", trade: { net: "-300" } },
      { side: "sell", actual: "4000", trade: null },
    ],
  });
});

test("lets a position exactly at the limit through, and any size after a win", async () => {
  const history = historyOf(...TWO_LOSSES, ["buy", 15, 100], ["sell", 15, 101], ["buy", 90, 100]);
  expect(await replayLimit(history, LIMIT)).toMatchObject({ orders: 7, stopped: 0, shown: [] });
});

test("replays a journal's whole trades, in the currency asked for", async () => {
  const history = historyOf(...TWO_LOSSES, ["buy", 20, 100], ["sell", 20, 90]);
  const trades = roundTripsOf(history).trades.map((trade) => ({ ...trade, currency: "EUR" }));
  const both = { ...history, reported: { trades, open: {}, beliefs: [], plans: [] } };
  const replayed = await replayLimit(both, LIMIT, "EUR");
  expect(replayed).toMatchObject({
    currency: "EUR",
    orders: 6,
    stopped: 1,
    notes: expect.arrayContaining([expect.stringContaining("USD")]),
  });
  expect(replayed.trades).toEqual({ count: 1, net: { EUR: "-200" } });
});

test("refuses a history with no fills or too many", async () => {
  await expect(replayLimit(historyOf(), LIMIT)).rejects.toThrow("no orders to replay");
  const long = historyOf(...Array(MAX_REPLAYED_FILLS + 1).fill(["buy", 1, 1]));
  await expect(replayLimit(long, LIMIT)).rejects.toMatchObject({ code: "too_large" });
});

test("the invented history earns the suggestion on whichever day it ends", () => {
  for (const endMs of [START_MS, Date.UTC(2031, 5, 30, 23, 59)]) {
    const history = inventedHistory(endMs);
    expect(lossReports(roundTripsOf(history).trades)[0].suggestion).toEqual({ maxSizeAfterLosses: LIMIT });
    expect(history.fills.every(({ at }) => at < iso(endMs))).toBe(true);
  }
});
