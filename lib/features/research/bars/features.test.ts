import fc from "fast-check";
import { expect, test } from "vitest";
import { TIMEFRAME_MS } from "./bar";
import { conditionsFrom } from "./cached-conditions";
import { barsOfRows, barsWith, faultOf, sliceBars } from "./columns";
import { contextAt, FEATURE_FIELDS, featuresOf } from "./features";
import { randomWalk } from "./synthetic";

const HOUR = TIMEFRAME_MS["1h"];
const MONDAY = Date.UTC(2026, 2, 2);

/** Each bar opens at the last close, and reaches `reach` beyond both ends. */
function hourly(count, closeAt, reachAt = (_index) => 1) {
  const rows = Array.from({ length: count }, (_, i) => {
    const [open, close] = [closeAt(i - 1), closeAt(i)];
    const [high, low] = [Math.max(open, close) + reachAt(i), Math.min(open, close) - reachAt(i)];
    return { openTimeMs: MONDAY + i * HOUR, open, high, low, close, volume: 1 };
  });
  return barsOfRows({ symbol: "X", timeframe: "1h", source: "a test" }, rows);
}

test("a steady climb has the figures that follow from its slope", () => {
  const features = featuresOf(hourly(400, (i) => 1000 + i));
  expect(contextAt(features, 399)).toEqual({
    regime: "trending_up",
    volatilityRegime: "normal",
    session: "overlap",
    atrH1: 3,
    atrD1: 26,
    price: 1399,
  });
  expect([features.hour_utc[399], features.day_of_week[399], features.atr_percentile[399]]).toEqual([15, 2, 50]);
  expect(features.trend_12h_pct[399]).toBeCloseTo((100 * 12) / 1387);
  expect(features.trend_24h_pct[399]).toBeCloseTo((100 * 24) / 1375);
});

test("a fall, a flat market and a burst are told apart", () => {
  const last = (bars) => contextAt(featuresOf(bars), 199);
  expect(last(hourly(200, (i) => 1000 - i)).regime).toBe("trending_down");
  expect(last(hourly(200, () => 1000)).regime).toBe("ranging");
  expect(
    last(
      hourly(
        200,
        () => 1000,
        (i) => (i > 190 ? 9 : 1),
      ),
    ),
  ).toMatchObject({ regime: "volatile", volatilityRegime: "extreme" });
});

test("what too few or too coarse bars cannot tell is left out", () => {
  const features = featuresOf(hourly(400, () => 1000));
  expect(contextAt(features, 13)).toEqual({ session: "overlap", price: 1000 });
  expect([features.atr_d1[358], features.atr_d1[359]]).toEqual([Number.NaN, 2]);
  const daily = featuresOf(randomWalk({ seed: 1, bars: 200, timeframe: "1d" }));
  expect([daily.atr_h1[199], daily.trend_12h_pct[199]]).toEqual([Number.NaN, Number.NaN]);
});

test("changing or removing later bars changes no earlier feature, nor recall's conditions", () => {
  const cases = fc.record({
    seed: fc.nat(),
    timeframe: fc.constantFrom("15m", "1h", "4h", "1d", "1w"),
    cut: fc.integer({ min: 1, max: 550 }),
    holeEvery: fc.integer({ min: 7, max: 700 }),
    delay: fc.nat(50),
  });
  fc.assert(
    fc.property(cases, ({ seed, timeframe, cut, holeEvery, delay }) => {
      const barMs = TIMEFRAME_MS[timeframe];
      const walk = randomWalk({ seed, bars: 700, timeframe });
      const bars = barsWith(walk, (name) => walk[name].filter((_, i) => (i + 1) % holeEvery !== 0));
      const other = randomWalk({ seed: seed + 1, bars: 700, timeframe, startPrice: 7 });
      const later = (name, value, i) => (name === "openTimeMs" ? value + delay * barMs : other[name][i]);
      const changed = barsWith(bars, (name) => bars[name].map((value, i) => (i < cut ? value : later(name, value, i))));
      const features = featuresOf(bars);
      const justBeforeNextClose = bars.openTimeMs[cut] + barMs - 1;
      for (const variant of [changed, sliceBars(bars, { from: 0, to: cut })]) {
        const again = featuresOf(variant);
        for (const field of FEATURE_FIELDS) expect(again[field].slice(0, cut).join()).toBe(features[field].slice(0, cut).join());
        expect(conditionsFrom(variant, justBeforeNextClose)).toEqual(conditionsFrom(bars, justBeforeNextClose));
      }
    }),
    { seed: 8, numRuns: 60 },
  );
});

test.each(["15m", "1h", "4h", "1d"])("recall's conditions from %s bars are those that a backtest sees", (timeframe) => {
  const bars = randomWalk({ seed: 3, bars: 4000, timeframe });
  const features = featuresOf(bars);
  for (const index of [50, 1999, 3998]) {
    const { price: _, session: __, ...expected } = contextAt(features, index);
    expect(conditionsFrom(bars, bars.openTimeMs[index + 1])).toEqual({ ...expected, session: expect.any(String) });
  }
});

test("a walk repeats for its seed, has possible bars, and has the volatility asked for", () => {
  const bars = randomWalk({ seed: 5, bars: 20_000, annualVolatility: 0.4 });
  expect(randomWalk({ seed: 5, bars: 9, annualVolatility: 0.4 }).close).toEqual(bars.close.slice(0, 9));
  const { open, high, low, close } = bars;
  expect(close.some((_, i) => faultOf({ open: open[i], high: high[i], low: low[i], close: close[i], volume: 0 }))).toBe(false);
  const variance = close.reduce((sum, price, i) => sum + Math.log(price / open[i]) ** 2, 0) / close.length;
  expect(Math.sqrt(variance * 8760)).toBeCloseTo(0.4, 1);
});
