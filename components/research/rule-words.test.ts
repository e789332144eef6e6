import { expect, test } from "vitest";
import { candidateSchema } from "@/lib/features/research/backtest/candidate";
import { ruleText } from "./rule-words";

const shortWhen = (conditions: object[]) =>
  ruleText(
    candidateSchema.parse({
      name: "A",
      entry_condition: { direction: "short", conditions },
      exit_condition: { max_holding_bars: 5 },
    }),
  );

test("a rule is spelled with every condition", () => {
  const conditions = [
    { field: "hour_utc", op: "between", value: [8, 11] },
    { field: "trend_12h_pct", op: "lte", value: -1 },
  ];
  expect(shortWhen(conditions)).toBe("Go short when hour_utc between [8, 11] and trend_12h_pct ≤ -1. Exit max_holding_bars 5");
});

test("a rule with no condition still says which way it trades", () => {
  expect(shortWhen([])).toBe("Go short whenever flat. Exit max_holding_bars 5");
});
