// @module-tag slow
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseInput } from "@/lib/core/errors";
import { withOtherFuture } from "@/testing/support/other-future";
import { featuresOf } from "../bars/features";
import { randomWalk } from "../bars/synthetic";
import { summariseFields } from "../evolution/fields";
import { seededSearch } from "../evolution/seeded-search";
import { momentsOf } from "../statistics/sharpe";
import { backtest, equityCurve } from "./backtest";
import { candidateSchema } from "./candidate";
import { candidateId } from "./describe";
import { nextSignal, signalsOf } from "./signals";

const FREE = { feeBps: 0, slippageBps: 0 };
const atMidnight = { field: "hour_utc", op: "eq", value: 0 };
const written = (exit: object, direction = "long", conditions: object[] = [atMidnight]) => ({
  entry_condition: { direction, conditions },
  exit_condition: exit,
});
const rule = (...parts: Parameters<typeof written>) => candidateSchema.parse(written(...parts));

/** A signal bar at midnight that closes at 99, then the given [open, high, low, close] bars. The ATR is 2. */
function run(rows: number[][], candidate: ReturnType<typeof rule>, costs = FREE) {
  const bars = randomWalk({ seed: 1, bars: rows.length + 1 });
  for (const [column, name] of (["open", "high", "low", "close"] as const).entries()) {
    bars[name].set([99, ...rows.map((row) => Number(row[column]))]);
  }
  return backtest(bars, { ...featuresOf(bars), atr: bars.close.map(() => 2) }, candidate, costs);
}

function signalIndexes(features: Parameters<typeof signalsOf>[0], candidate: ReturnType<typeof rule>, to: number) {
  const signals = signalsOf(features, candidate);
  const indexes = [];
  for (let at = nextSignal(signals, 0); at < to; at = nextSignal(signals, at + 1)) indexes.push(at);
  return indexes;
}

const QUIET = [100, 101, 99, 100];

test.each([
  ["long", 100.1, 109.89, (109.89 - 100.1 - 0.002 * (100.1 + 109.89)) / 100.1],
  ["short", 99.9, 110.11, (99.9 - 110.11 - 0.002 * (99.9 + 110.11)) / 99.9],
])("a %s enters at the next bar's open, and pays fees and slippage both ways", (direction, entry, exit, net) => {
  const rows = [[100, 105, 99, 104], [104, 111, 103, 110], QUIET];
  const { trades, returns } = run(rows, rule({ max_holding_bars: 2 }, direction), { feeBps: 20, slippageBps: 10 });
  const near = (value: number) => expect.closeTo(value, 10);
  expect(trades).toEqual([
    { entryIndex: 1, exitIndex: 2, entryPrice: near(entry), exitPrice: near(exit), exitReason: "time", netReturn: near(net) },
  ]);
  const marked = ((direction === "long" ? 1 : -1) * (104 - entry)) / entry - 0.002;
  expect([...returns]).toEqual([0, near(marked), near(net - marked), 0]);
});

test.each([
  ["takes the stop when a bar reaches both", "long", [100, 107, 95, 100], "stop", 96],
  ["fills a gap through the stop at the open", "long", [90, 91, 89, 90], "stop", 90],
  ["takes the target", "long", [100, 107, 99, 100], "target", 106],
  ["takes a gap through the target before a later fall", "long", [108, 109, 90, 95], "target", 108],
  ["stops a short above its entry", "short", [100, 105, 93, 100], "stop", 104],
  ["takes a short's target below it", "short", [100, 101, 93, 100], "target", 94],
  ["closes what is open at the last bar", "long", [100, 102, 99, 101], "end_of_data", 101],
])("%s", (_, direction, row, exitReason, exitPrice) => {
  const { trades } = run([QUIET, row], rule({ stop_loss_atr: 2, take_profit_atr: 3 }, direction));
  expect(trades).toMatchObject([{ exitIndex: 2, exitReason, exitPrice }]);
});

test("a trailing stop follows the highs of closed bars only", () => {
  const { trades } = run([[100, 110, 99, 109], [109, 109, 105, 108], QUIET], rule({ trailing_stop_atr: 2 }));
  expect(trades).toMatchObject([{ exitIndex: 2, exitReason: "stop", exitPrice: 106 }]);
});

const walk = randomWalk({ seed: 3, bars: 900 });
const features = featuresOf(walk);

test("the Sharpe ratio comes from every bar's return, and the figures agree with the trades", () => {
  const { performance, returns, trades } = backtest(walk, features, rule({ max_holding_bars: 3 }));
  const total = trades.reduce((sum, trade) => sum + trade.netReturn, 0);
  expect(performance.sharpe).toBeCloseTo(momentsOf(returns).sharpe * Math.sqrt(365.25 * 24), 9);
  expect(performance).toMatchObject({
    periods: 900,
    trades: 37,
    meanHoldingBars: 3,
    totalReturnPct: expect.closeTo(total * 100, 9),
  });
  expect(equityCurve(walk, returns).at(-1)?.equity).toBeCloseTo(1 + total, 4);
});

test("drawdown is the largest fall from a peak", () => {
  const { performance } = run([[100, 110, 100, 110], [110, 110, 95, 95], QUIET], rule({ max_holding_bars: 3 }));
  expect(performance.maxDrawdownPct).toBeCloseTo(15, 9);
});

test.each([
  ["gt", 3, [4, 5]],
  ["gte", 3, [3, 4, 5]],
  ["lt", 2, [0, 1]],
  ["lte", 2, [0, 1, 2]],
  ["eq", 2, [2]],
  ["neq", 2, [0, 1, 3, 4, 5]],
  ["between", [1, 3], [1, 2, 3]],
  ["in", [5, 0], [0, 5]],
])("hour_utc %s %j", (op, value, hours) => {
  expect(signalIndexes(features, rule({ max_holding_bars: 1 }, "long", [{ field: "hour_utc", op, value }]), 6)).toEqual(hours);
});

test("validity conditions hold too, and a value that is not known yet meets no condition", () => {
  const always = rule({ max_holding_bars: 1 }, "long", []);
  expect(signalIndexes(features, { ...always, validity_conditions: { session: "overlap" } }, 24)).toEqual([13, 14, 15]);
  const unlike = rule({ max_holding_bars: 1 }, "long", [{ field: "trend_12h_pct", op: "neq", value: 50 }]);
  expect(signalIndexes(features, unlike, 14)).toEqual([12, 13]);
});

test.each([
  [
    written({ max_holding_bars: 1 }, "long", [{ field: "constructor", op: "eq", value: 1 }]),
    "entry_condition.conditions.0.field",
  ],
  [written({ max_holding_bars: 1 }, "long", [{ field: "price", op: "gt", value: "1 + 1" }]), "conditions.0.value"],
  [written({ max_holding_bars: 1 }, "long", [{ field: "regime", op: "eq", value: "bullish" }]), "trending_up"],
  [written({ max_holding_bars: 1 }, "long", [{ field: "price", op: "between", value: [2, 1] }]), "[low, high]"],
  [written({ max_holding_bars: 1, stop_los_atr: 1 }), "exit_condition.stop_los_atr: unknown key"],
  [written({ stop_loss_atr: null }), "at least one way to exit"],
])("a malformed candidate is refused with its place (%#)", (input, message) => {
  expect(() => parseInput(candidateSchema, input)).toThrow(message);
});

test("a rule keeps its id when it is renamed or reordered", () => {
  const cheap = { field: "price", op: "lt", value: 90 };
  const id = candidateId(rule({ max_holding_bars: 2 }, "long", [atMidnight, cheap]));
  expect(candidateId({ ...rule({ max_holding_bars: 2 }, "long", [cheap, atMidnight]), name: "Other" })).toBe(id);
  expect(candidateId(rule({ max_holding_bars: 3 }, "long", [atMidnight, cheap]))).not.toBe(id);
});

test("changing any later bar changes no earlier signal, trade or return", () => {
  const fields = summariseFields(features, { from: 0, to: 900 });
  const request = {
    generation: 1,
    count: 1,
    timeframe: walk.timeframe,
    fields,
    parents: [],
    graveyard: [],
    wasTried: () => false,
  };
  const atrs = fc.option(fc.integer({ min: 1, max: 5 }));
  const exits = fc.record({
    stop_loss_atr: atrs,
    take_profit_atr: atrs,
    trailing_stop_atr: atrs,
    max_holding_bars: fc.integer({ min: 1, max: 30 }),
  });
  let compared = 0;
  const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 899 }), exits, (seed, cut, exit_condition) => {
    const candidate = candidateSchema.parse({ ...seededSearch({ ...request, seed }).candidates[0], exit_condition });
    const [before, after] = [walk, withOtherFuture(walk, cut, seed)].map((bars) => {
      const known = featuresOf(bars);
      const { trades, returns } = backtest(bars, known, candidate);
      return {
        signals: signalIndexes(known, candidate, cut),
        entries: trades.filter((trade) => trade.entryIndex <= cut).map((trade) => trade.entryIndex),
        closed: trades.filter((trade) => trade.exitIndex < cut),
        returns: returns.slice(0, cut).join(),
      };
    });
    compared += before?.closed.length ?? 0;
    expect(after).toEqual(before);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
  expect(compared).toBeGreaterThan(1000);
});
