import { expect, test } from "vitest";
import { percent, probability, statistic } from "./figures";

test("a statistic that could not be computed is a dash", () => {
  expect([statistic(null), statistic(Number.NaN), percent(Number.POSITIVE_INFINITY), probability(undefined)]).toEqual(
    Array(4).fill("–"),
  );
});

test("a loss has a minus sign, unless it rounds to nothing", () => {
  expect([statistic(-1234.5), percent(-0.052), statistic(-0.001)]).toEqual(["−1,234.50", "−5.2%", "0.00"]);
});

test("a probability just short of 0.95 does not read as 0.950", () => {
  expect([probability(0.949839), probability(0.95), probability(1)]).toEqual(["0.949", "0.950", "1.000"]);
});
