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
  [{ maxDailyLossPct: 200 }, "maxDailyLossPct: must be at most 100"],
  [{ perSymbol: { BOLT: { maxPositionQty: 1 } } }, "perSymbol.BOLT: is not one of the mandate's symbols"],
  [{ perSymbol: { ACME: { maxDailyLoss: 1 } } }, "perSymbol.ACME.maxDailyLoss: unknown key"],
  [{ perSymbol: { ACME: { maxPositionRisk: -1 } } }, "perSymbol.ACME.maxPositionRisk: must not be negative"],
  [{ perSymbol: { ACME: 5 } }, "perSymbol.ACME: expected limits"],
  [{ perSymbol: ["ACME"] }, "perSymbol: expected symbols with their limits"],
  [{ tradingHours: [] }, "tradingHours: needs at least one window"],
  [{ tradingHours: "9 to 5" }, "tradingHours: expected a list of windows"],
  [{ tradingHours: [{ days: [], from: "09:30", to: "16:00" }] }, "tradingHours.0.days: needs at least one day"],
  [{ tradingHours: [{ days: "mon", from: "09:30", to: "16:00" }] }, "tradingHours.0.days: expected a list of days"],
  [{ tradingHours: [{ days: ["monday"], from: "09:30", to: "16:00" }] }, 'tradingHours.0.days.0: expected one of "mon"'],
  [{ tradingHours: [{ days: ["mon"], from: "24:00", to: "16:00" }] }, "tradingHours.0.from: expected a time"],
  [{ tradingHours: [{ days: ["mon"], from: 930, to: "16:00" }] }, "tradingHours.0.from: expected a time"],
  [{ tradingHours: [{ days: ["mon"], from: "9:30", to: "09:30" }] }, "tradingHours.0.to: is the same as from"],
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
  [{ maxDailyLossPct: 5, maxDrawdownPct: 4 }, "maxDailyLossPct is above maxDrawdownPct"],
  [{ maxEntriesPerMinute: 5, maxEntriesPerWeek: 4 }, "maxEntriesPerMinute is above maxEntriesPerWeek"],
  [{ maxPositionRisk: 5, maxPositionNotional: 4 }, "maxPositionRisk is above maxPositionNotional"],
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

test("a warning names the symbols that it is true of, and goes where it is true of none", () => {
  const general = { symbols: ["ACME", "BOLT"], approvalNotional: 1000, maxOrderNotional: 999 };
  const large = { maxOrderNotional: 5000 };
  const warningsWith = (perSymbol, rules = {}) => mandateWarnings(mandateWith({ ...general, ...rules, perSymbol }));
  expect(warningsWith({ ACME: large })).toEqual([expect.stringMatching(/^For BOLT: approvalNotional is above/)]);
  expect(warningsWith({ ACME: large, BOLT: large })).toEqual([]);
  expect(warningsWith({ ACME: large, BOLT: { ...large, maxPositionNotional: 10 } })).toEqual([
    expect.stringMatching(/^For BOLT: maxOrderNotional is above maxPositionNotional/),
  ]);
});
