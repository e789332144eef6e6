import { expect, it } from "vitest";
import { mismatchesOf } from "./match";

it.each([
  [{ qty: 0.4 }, { qty: "0.40", other: 1 }],
  [{ qty: 1e-8 }, { qty: "0.00000001" }],
  [{ order: null }, {}],
  [{}, {}],
  [
    ["b", "a"],
    ["a", "b"],
  ],
  [{ has: ["a"], lacks: ["c"] }, ["a", "b"]],
  [{ has: ["held"], lacks: ["TTE"] }, "X is held"],
])("matches %j with %j", (expected, actual) => {
  expect(mismatchesOf(expected, actual)).toEqual([]);
});

it.each([
  [{}, { X: "1" }],
  [{}, null],
  [null, "0"],
  [0, null],
  [false, 0],
  [["a"], ["a", "b"]],
  [["a", "b"], ["a"]],
  [{ has: ["a"] }, ["ab"]],
  [{ lacks: ["a"] }, undefined],
  [{ qty: null }, null],
])("does not match %j with %j", (expected, actual) => {
  expect(mismatchesOf(expected, actual)).toHaveLength(1);
});

it("names the path of each difference", () => {
  expect(mismatchesOf({ order: { qty: 6, fee: 0 } }, { order: { qty: "5", fee: "0" } })).toEqual([
    { path: "order.qty", expected: 6, actual: "5" },
  ]);
});
