import { expect, test } from "vitest";
import { normalCdf, normalQuantile } from "./normal";
import { deflatedSharpe, expectedMaxSharpe, minBacktestYears, minTrackRecord, momentsOf, probabilisticSharpe } from "./sharpe";

const example = { sharpe: 2.5 / Math.sqrt(250), observations: 1250, skew: -3, kurtosis: 10 };
const variance = 0.5 / 250;

test("the paper's example is rejected after 100 trials, and passes after 46", () => {
  expect(expectedMaxSharpe(100, variance)).toBeCloseTo(0.113172, 6);
  expect(deflatedSharpe(example, { trials: 100, variance })).toBeCloseTo(0.900397, 6);
  expect(deflatedSharpe(example, { trials: 46, variance })).toBeCloseTo(0.950502, 6);
});

test("with normal returns it passes up to 88 trials", () => {
  const normal = { ...example, skew: 0, kurtosis: 3 };
  expect(deflatedSharpe(normal, { trials: 88, variance })).toBeCloseTo(0.950491, 6);
  expect(deflatedSharpe(normal, { trials: 89, variance })).toBeCloseTo(0.949839, 6);
});

test("a Sharpe ratio of 1 needs five years after 45 trials, and two after 7", () => {
  expect(minBacktestYears(45, 1)).toBeCloseTo(4.998087, 6);
  expect(minBacktestYears(7, 1)).toBeCloseTo(1.923143, 6);
});

test.each([
  [252, 0, 3, 2.731],
  [52, 0, 3, 2.8288],
  [12, 0, 3, 3.2398],
  [12, -0.72, 5.78, 4.9913],
])("showing that 2 beats 1 with %d periods a year, skew %d and kurtosis %d takes %d years", (periods, skew, kurtosis, years) => {
  const root = Math.sqrt(periods);
  expect(minTrackRecord({ sharpe: 2 / root, skew, kurtosis }, 1 / root) / periods).toBeCloseTo(years, 4);
});

test("one trial deflates nothing, and no length proves a losing strategy", () => {
  expect(deflatedSharpe(example, { trials: 1 })).toBe(probabilisticSharpe(example));
  expect(minTrackRecord({ ...example, sharpe: -0.1 })).toBe(Number.POSITIVE_INFINITY);
  expect(minBacktestYears(10, -1)).toBe(Number.POSITIVE_INFINITY);
});

test("moments of a small series, and of a constant whose mean rounds", () => {
  const { mean, deviation, sharpe, skew, kurtosis } = momentsOf([0, 0, 0, 4]);
  expect([mean, deviation, sharpe]).toEqual([1, 2, 0.5]);
  expect(skew).toBeCloseTo(2 / Math.sqrt(3), 12);
  expect(kurtosis).toBeCloseTo(7 / 3, 12);
  expect(momentsOf(Array(100).fill(0.1))).toMatchObject({ deviation: 0, sharpe: 0 });
});

test.each([
  [-1, 0.15865525393145707],
  [-3, 0.0013498980316300957],
  [-8, 6.220960574271819e-16],
])("the normal distribution keeps its precision at %d", (z, probability) => {
  expect(normalCdf(z) / probability).toBeCloseTo(1, 11);
  expect(normalQuantile(probability)).toBeCloseTo(z, 10);
});
