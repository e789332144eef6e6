import { expect, test } from "vitest";
import { binomialTail } from "./size-after-losses";

test("5 or more of 20, at a base rate of 0.1, has the chance 0.043174", () => {
  expect(binomialTail(5, 20, 0.1)).toBeCloseTo(0.043174, 6);
});

test.each([
  [0, 5, 0, 1],
  [1, 5, 0, 0],
  [5, 5, 1, 1],
  [6, 5, 0.5, 0],
  [5, 5, 0.5, 1 / 32],
])("at least %d of %d at %d is %d", (k, n, p, chance) => {
  expect(binomialTail(k, n, p)).toBeCloseTo(chance, 12);
});

test("a large sample does not underflow: a majority of an odd number of fair tosses has the chance one half", () => {
  expect(binomialTail(100_001, 200_001, 0.5)).toBeCloseTo(0.5, 6);
});
