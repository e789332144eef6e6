import { expect, test } from "vitest";
import { normalReturns } from "@/testing/support/returns";
import { byBenchmarkTrend } from "./regimes";
import { groupedBy, type ReturnSeries } from "./series";
import { purgedSplits } from "./splits";
import { validateReturns } from "./validate";

const seriesOf = (returns: number[], more: Partial<ReturnSeries> = {}): ReturnSeries => ({
  ...{ name: "s", format: "returns", unit: "fraction", timesMs: null, periodsPerYear: 252, notes: [] },
  returns,
  ...more,
});

test("a steady edge passes all four tests, and the result survives JSON", () => {
  const validation = validateReturns(seriesOf(normalReturns(1, 1500, 0.002)), { trials: 100 });
  expect(Object.values(validation.tests).map(({ verdict }) => verdict)).toEqual(["PASS", "PASS", "PASS", "PASS"]);
  expect(validation.verdict).toBe("PASS");
  expect(JSON.parse(JSON.stringify(validation))).toEqual(validation);
});

test("the best of 100 random series looks real alone, and fails once the others are counted", () => {
  const all = Array.from({ length: 100 }, (_, seed) => normalReturns(seed, 400));
  const sum = (returns: number[]) => returns.reduce((a, b) => a + b);
  const [best = [], ...rivals] = all.sort((a, b) => sum(b) - sum(a));
  expect(validateReturns(seriesOf(best)).tests.deflation.verdict).toBe("PASS");
  expect(validateReturns(seriesOf(best), { trials: 100 }).tests.deflation.verdict).toBe("FAIL");
  expect(validateReturns(seriesOf(best, { rivals })).tests).toMatchObject({
    deflation: { trials: 100, verdict: "FAIL" },
    crossValidation: { verdict: "FAIL" },
  });
});

test("the variant that is chosen in training is judged on what it did next", () => {
  const noise = normalReturns(2, 600);
  const early = noise.map((value, i) => value + (i < 300 ? 0.01 : -0.01));
  const { tests } = validateReturns(seriesOf(early, { rivals: [early.map((value) => -value)] }), { purge: 0 });
  expect(tests.crossValidation.overfitProbability).toBeGreaterThan(0.5);
  expect(tests.crossValidation.splits[0]).toSatisfy(({ inSample, outOfSample }) => inSample > 0 && outOfSample < 0);
  expect(tests.walkForward.windows.map(({ outOfSample }) => outOfSample > 0)).toEqual([true, false, false, true, true]);
});

test("an edge that ended fails the walk-forward, though the whole looks good", () => {
  const { verdict, tests } = validateReturns(seriesOf([...normalReturns(3, 400, 0.008), ...normalReturns(4, 400, -0.003)]));
  expect([verdict, tests.deflation.verdict, tests.walkForward.verdict]).toEqual(["FAIL", "PASS", "FAIL"]);
});

test("no training period lies within the purge of a test period, or the embargo after it", () => {
  const splits = purgedSplits(600, 5, 6);
  expect(splits).toHaveLength(15);
  for (const { train, test: tested } of splits)
    for (let period = 0; period < 600; period++) {
      const near = tested.some(({ from, to }) => period >= from - 5 && period < to + 11);
      expect(train.some(({ from, to }) => period >= from && period < to)).toBe(!near);
    }
});

test("a regime in which it surely loses is named", () => {
  const returns = [...normalReturns(5, 200, 0.01), ...normalReturns(6, 100, -0.005)];
  const groups = groupedBy(
    returns.map((_, i) => (i < 200 ? "bull" : "bear")),
    returns,
  );
  expect(validateReturns(seriesOf(returns, { regimes: { basis: "regime column", groups } })).tests.regimes).toMatchObject({
    verdict: "FAIL",
    regimes: [
      { regime: "bear", verdict: "FAIL" },
      { regime: "bull", verdict: "PASS" },
    ],
  });
});

test("a period's own benchmark return does not choose its regime", () => {
  const rising = normalReturns(7, 20, 0.02);
  expect(byBenchmarkTrend([...rising, -0.9], [...rising, 7]).groups).toEqual([["trending_up", [7]]]);
});

test("fractions compound, money adds, and a short series never passes", () => {
  const short = validateReturns(seriesOf([0.1, -0.5, 0.2]));
  expect(short.stats).toMatchObject({ total: expect.closeTo(-0.34), maxDrawdown: expect.closeTo(0.5) });
  expect(short.verdict).toBe("CAUTION");
  expect(validateReturns(seriesOf([10, -50, 20], { unit: "money" })).stats).toMatchObject({ total: -20, maxDrawdown: 50 });
  expect(() => validateReturns(seriesOf([0.1, 0.1, 0.1]))).toThrow("every period has the same result");
});
