import { expect, test } from "vitest";
import { tradeWith } from "@/testing/support/memory";
import { memoryLayersOf } from "./layers";

const heldHours = (hours) => ({ openedAt: `2026-01-05T${String(12 - hours).padStart(2, "0")}:00:00.000Z` });
const times = (count, fields) => Array.from({ length: count }, () => tradeWith(fields));

test("one closed trade updates all five layers", () => {
  const trade = tradeWith({ strategy: "breakout", net: "-250.1", r: -3, confidence: 0.9, peakQty: "4", ...heldHours(2) });
  expect(memoryLayersOf([trade])).toMatchObject({
    episodic: { count: 1, latest: [trade] },
    semantic: [{ strategy: "breakout", symbol: "ACME", alpha: 1, beta: 3, confidence: 0.25, sampleSize: 1, drifting: false }],
    procedural: [{ winRate: 0, loserHoldSeconds: 7200, winnerHoldSeconds: null, dispositionRatio: null, meanQty: 4 }],
    affective: {
      confidence: expect.closeTo(0.62),
      consecutiveLosses: 1,
      equity: "9749.9",
      peakEquity: "10000",
      drawdown: 0.02501,
    },
    records: { byOrigin: { reported: 1, gate: 0 }, net: { USD: "-250.1" } },
  });
});

test("currencies are never added, and a trade that broke even ends a streak", () => {
  const layers = memoryLayersOf([
    tradeWith({ net: "-9000", currency: "JPY" }),
    ...times(2, { net: "-0.1" }),
    tradeWith({ net: "0" }),
  ]);
  expect(layers.records.net).toEqual({ JPY: "-9000", USD: "-0.2" });
  expect(layers.affective).toMatchObject({ currency: "USD", equity: "9999.8", consecutiveLosses: 0, consecutiveWins: 0 });
});

test("a belief drifts when its last 20 trades part from its record", () => {
  const record = times(60, { net: "1" });
  expect(memoryLayersOf([...record, ...times(2, { net: "-1" })]).semantic).toMatchObject([{ drifting: false }]);
  expect(memoryLayersOf([...record, ...times(10, { net: "-1" })]).semantic).toMatchObject([
    { drifting: true, recentWinRate: 0.5 },
  ]);
});

test("Kelly needs ten trades with R, and lopsided holds lower the appetite to its floor", () => {
  const losers = times(5, { net: "-1", r: -1, ...heldHours(1) });
  const withWinners = (count) => memoryLayersOf([...losers, ...times(count, { net: "2", r: 2, ...heldHours(3) })]);
  expect(withWinners(4).procedural).toMatchObject([{ kellyFraction: null, dispositionRatio: 3 }]);
  expect(withWinners(5)).toMatchObject({ procedural: [{ kellyFraction: 0.0625 }], affective: { riskAppetite: 0.5 } });
  expect(withWinners(20).affective.riskAppetite).toBe(0.1);
});
