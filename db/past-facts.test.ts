import { expect, onTestFinished, test } from "vitest";
import { mandateSchema, RULES } from "@/lib/core/rules";
import { openForTest } from "@/testing/support/database";
import { loadPastFacts } from "./past-facts";

const query = {
  account: "main",
  mandate: mandateSchema.parse({ symbols: ["X"], maxEntriesPerWeek: 3 }),
  world: { stamps: { gate: { observedAt: "2026-03-02T15:00:00.000Z" } } },
};

test.each([
  ["cancel", { type: "cancel", requestId: "first" }],
  ["setStop", { type: "set_stop", symbol: "X", stopLoss: "9" }],
  ["close", { type: "close", symbol: "X" }],
  ["reduction", { type: "close", symbol: "X" }],
  ["proposal", { type: "no_trade" }],
])("a rule gets its facts for an action other than an order only if it has a %s check", async (point, action) => {
  const db = await openForTest(":memory:");
  expect(await loadPastFacts(db, query, action)).toEqual({});

  RULES.entry_frequency[point] = () => null;
  onTestFinished(() => void delete RULES.entry_frequency[point]);
  expect(await loadPastFacts(db, query, action)).toEqual({ entriesThisWeek: 0 });
});
