import { expect, test } from "vitest";
import { parseInput } from "../errors";
import { mandateSchema, mandateWarnings } from "./index";

const mandateWith = (rules) => parseInput(mandateSchema, { symbols: ["ACME"], ...rules });

test.each([
  [{ maxDailyLos: 5 }, "maxDailyLos: unknown key"],
  [{ maxOrderNotional: -1 }, "maxOrderNotional: must not be negative"],
  [{ maxOpenOrders: 1.5 }, "maxOpenOrders: must be a whole number"],
  [{ timezone: "Mars/Olympus" }, "timezone: expected a time zone"],
  [{ stopRangeBps: [500, 10] }, "stopRangeBps: the minimum is above the maximum"],
  [{ stopRangeBps: ["ten", 10] }, "stopRangeBps.0: expected a decimal"],
  [{ symbols: "ACME" }, "symbols: expected a list of symbols"],
  [{ stopRangeBps: [10] }, "stopRangeBps: expected a minimum and a maximum"],
  [{ maxSizeAfterLosses: 3 }, "maxSizeAfterLosses: expected two figures"],
  [{ maxSizeAfterLosses: { losses: 0, multiple: 1 } }, "maxSizeAfterLosses.losses: must be at least 1"],
])("%j is refused by its key", (rules, message) => {
  expect(() => mandateWith(rules)).toThrow(message);
});

test.each([
  [{ symbols: [] }, "symbols is empty"],
  [{ approvalNotional: 1000, maxOrderNotional: 999 }, "approvalNotional is above maxOrderNotional"],
  [{ maxOrderNotional: 1000, maxPositionNotional: 999 }, "maxOrderNotional is above maxPositionNotional"],
  [{ maxDailyLoss: 1000, maxDrawdown: 999 }, "maxDailyLoss is above maxDrawdown"],
  [{ stopLossOverridePct: 5 }, "does nothing without minHoldDays"],
  [{ maxConcentrationPct: 101 }, "maxConcentrationPct is above 100"],
  [{ duplicateWindowSeconds: 0 }, "no order is ever a duplicate"],
  [{ approvalNotional: 1, approvalTtlSeconds: 0 }, "every hold expires at once"],
])("%j draws one warning", (rules, warning) => {
  expect(mandateWarnings(mandateWith(rules))).toEqual([expect.stringContaining(warning)]);
});

test("limits that can all fire draw no warning", () => {
  expect(mandateWarnings(mandateWith({ approvalNotional: 999, maxOrderNotional: 999, maxPositionNotional: 1000 }))).toEqual([]);
});
