import { expect, test } from "vitest";
import type { RoundTrip } from "@/lib/core/trade";
import { contextDrift } from "./context-drift";
import { decisionQualityOf } from "./decision-quality";
import { performanceOf } from "./read-record";
import { legitimacyOf } from "./score-strategy";

const now = "2026-01-05T15:00:00.000Z";
const unknown = { openedAt: null, peakQty: null, entryPrice: null, exitPrice: null, size: null, r: null };
const trade = (net: string, fields: Partial<RoundTrip> = {}): RoundTrip => ({
  ...{ id: net, symbol: "X", direction: "long", closedAt: now, currency: "USD", net, ...unknown },
  ...fields,
});

test.each([
  [0, 0, 0, 0, 0.505, "reduced"],
  [30, 10, 0, 0.049, 1, "full"],
  [15, 2, 1, 0, 0.73, "full"],
  [5, 5, 0, 0.05, 0.7, "full"],
  [4, 1, 5, 0.2, 0.25, "skip"],
])("legitimacy of %d trades, %d in the regime, %d losses, drawdown %d", (trades, regimeTrades, losses, drawdown, score, tier) => {
  expect(legitimacyOf({ trades, regimeTrades, consecutiveLosses: losses, drawdown })).toMatchObject({ score, tier });
});

test("decision quality adds five factors, each neutral when it has nothing to go on", () => {
  const affect = { drawdown: 0, consecutiveLosses: 0, confidence: 0.5 };
  const blank = { now, context: { regime: "ranging" }, qty: 0.1, trades: [], kellyFraction: null, affect };
  const trades = [trade("-1", { r: -1, context: { regime: "ranging" } }), trade("1", { r: 1, context: { regime: "volatile" } })];
  const poor = decisionQualityOf({ ...blank, trades, qty: 0.2, kellyFraction: 0.1, affect: { ...affect, consecutiveLosses: 5 } });

  expect(decisionQualityOf(blank)).toMatchObject({ score: 5.6, tier: "go" });
  // 2e^-1.5, and 0.5 + 1.5 × (σ(-4/3) × 0.75 ÷ 2) ÷ 0.7.
  expect(Object.values(poor.factors).map(({ score }) => score)).toEqual([0, 0.446, 0.668, 0, 1]);
  expect(poor).toMatchObject({ score: 2.11, tier: "skip", multiplier: 0 });
});

test("performance is summed exactly, and never across currencies", async () => {
  const groups = await performanceOf([trade("0.1"), trade("0.2"), trade("0"), trade("-5"), trade("7", { currency: "EUR" })]);

  expect(JSON.parse(JSON.stringify(groups))).toMatchObject([
    { currency: "USD", trades: 4, wins: 2, losses: 1, won: "0.3", lost: "-5", best: { id: "0.2" }, worst: { id: "-5" } },
    { currency: "EUR", trades: 1, won: "7" },
  ]);
});

test("drift counts the words that differ, in any script", () => {
  expect(contextDrift("London open, thin.", "thin london OPEN")).toEqual({ distance: 0, zone: "safe" });
  expect(contextDrift("倫敦 開盤 突破", "倫敦 開盤 盤整")).toEqual({ distance: 0.5, zone: "transit" });
  expect(contextDrift("", "quiet")).toEqual({ distance: 1, zone: "danger" });
});
