import { expect, test } from "vitest";
import { mandateSchema } from "../rules";
import { withChange } from "./diff";

const mandateOf = (perSymbol, symbols = ["A", "B"]) => mandateSchema.parse({ symbols, perSymbol });

test("a change to one of a symbol's limits leaves another person's changes to the rest", () => {
  const before = mandateOf({ A: { maxPositionQty: 1, maxPositionRisk: 5 } });
  const theirs = mandateOf({ A: { maxPositionQty: 2, maxPositionRisk: 5 }, B: { maxPositionQty: 3 } });
  const mine = mandateOf({ A: { maxPositionQty: 1, maxOrderNotional: 9 } });
  expect(withChange(theirs, before, mine).perSymbol).toEqual({
    A: { maxPositionQty: "2", maxOrderNotional: "9" },
    B: { maxPositionQty: "3" },
  });
});

test("a symbol that is no longer listed takes its limits with it", () => {
  const changed = withChange(mandateOf(undefined, ["A"]), mandateOf(undefined), mandateOf({ B: { maxPositionQty: 3 } }));
  expect(mandateSchema.parse(changed).perSymbol).toBeUndefined();
});
