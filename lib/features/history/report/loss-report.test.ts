import { expect, test } from "vitest";
import { HOUR_MS, iso } from "@/lib/core/time";
import { lossReports } from "./loss-report";
import { markTrades, type TradeFacts } from "./marked-trades";
import { describeHolds, describeSizing, shownMoney } from "./wording";

const at = (hours: number) => iso(Date.UTC(2026, 0, 1) + hours * HOUR_MS);
const repeat = <Item>(times: number, ...items: Item[]) => Array.from({ length: times }, () => items).flat();

/** One a day, entered at midnight and held for an hour, unless it says otherwise. */
const history = (...trades: Partial<TradeFacts>[]): TradeFacts[] =>
  trades.map((trade, day) => ({
    ...{ id: `t${day}`, symbol: "X", currency: "USD", size: "100", net: "1", r: null },
    ...{ openedAt: at(24 * day), closedAt: at(24 * day + 1), ...trade },
  }));
const reportOf = (...trades: Partial<TradeFacts>[]) => lossReports(history(...trades))[0] ?? expect.unreachable();
const streaksOf = (...trades: Partial<TradeFacts>[]) =>
  markTrades(history(...trades))[0]?.trades.map((trade) => trade.afterStreak);

const WIN = { net: "1" };
const LOSS = { net: "-1" };
const BIG_LOSS = { net: "-10", size: "150" };
const BIG_WIN = { net: "10", size: "150" };

test("sizing up after losses is set against the base rate, and a costly habit offers its limit", () => {
  const report = reportOf(...repeat(5, LOSS, LOSS, BIG_LOSS, WIN), ...repeat(10, LOSS, LOSS, WIN));
  expect(report.sizeAfterLosses).toEqual({
    finding: "more_often",
    medianSize: "100",
    all: { trades: 50, sizedUp: 5 },
    afterStreak: { trades: 20, sizedUp: 5 },
    sizedUpAfterStreak: { trades: 5, net: "-50" },
    chance: expect.closeTo(0.043174, 6),
  });
  expect(report.suggestion).toEqual({ maxSizeAfterLosses: { losses: 2, multiple: "1.5" } });
  expect(describeSizing(report.sizeAfterLosses)).toContain("25% of 20 trades, against 10% of all 50");
});

test("a habit that made money offers no limit", () => {
  expect(reportOf(...repeat(5, LOSS, LOSS, BIG_WIN, WIN))).toMatchObject({
    sizeAfterLosses: { finding: "more_often" },
    suggestion: null,
  });
});

test("one sized-up trade offers no limit, however unlikely it was", () => {
  const report = reportOf(...repeat(100, WIN), ...repeat(5, LOSS), BIG_LOSS, WIN);
  expect(report).toMatchObject({ sizeAfterLosses: { finding: "more_often" }, suggestion: null });
});

test("someone who sizes up as often at other times has no pattern", () => {
  const report = reportOf(...repeat(5, LOSS, LOSS, BIG_LOSS, WIN, BIG_WIN, BIG_WIN, WIN));
  expect(report).toMatchObject({ sizeAfterLosses: { finding: "as_usual" }, suggestion: null });
});

test("an excess under five points is no pattern, however many trades show it", () => {
  const { sizeAfterLosses } = reportOf(...repeat(40, LOSS, LOSS, BIG_WIN), ...repeat(960, LOSS, LOSS, WIN));
  expect(sizeAfterLosses.chance).toBeLessThan(0.001);
  expect(sizeAfterLosses.finding).toBe("as_usual");
});

test("four trades after a streak are too few", () => {
  const report = reportOf(...repeat(4, LOSS, LOSS, BIG_WIN));
  expect(report.sizeAfterLosses).toMatchObject({ finding: "too_few", chance: null });
  expect(describeSizing(report.sizeAfterLosses)).toMatch(/^Too few trades to tell: 4 /);
});

test("a streak is what had closed by the entry", () => {
  expect(streaksOf(LOSS, LOSS, { openedAt: at(25) })).toEqual([false, false, true]);
  expect(streaksOf(LOSS, LOSS, { openedAt: at(24.5) })).toEqual([false, false, false]);
  expect(streaksOf(LOSS, { net: "0" }, LOSS, WIN)).not.toContain(true);
  expect(streaksOf(LOSS, { ...LOSS, openedAt: at(25) })).toEqual([false, false]);
  expect(streaksOf(LOSS, LOSS, { openedAt: null })).not.toContain(true);
});

test("each currency has its own sums and sizes, and a loss in any of them counts towards a streak", () => {
  const yen = { currency: "JPY", size: "90000", net: "-500" };
  const reports = lossReports(history(yen, yen, { net: "0.1" }, { net: "0.2" }, { net: "0" }));
  expect(reports).toMatchObject([
    { currency: "USD", trades: 3, net: "0.3", winners: { trades: 2 }, sizeAfterLosses: { afterStreak: { trades: 1 } } },
    { currency: "JPY", trades: 2, net: "-1000", sizeAfterLosses: { medianSize: "90000", all: { sizedUp: 0 } } },
  ]);
});

test("a trade of unknown size is in neither rate", () => {
  expect(reportOf(LOSS, LOSS, { size: null }).sizeAfterLosses).toMatchObject({ all: { trades: 2 }, afterStreak: { trades: 0 } });
});

test.each([
  [["1000", "9", "20"], "20"],
  [["1000", "0.2", "0.01", "0.1"], "0.15"],
  [["1.00000000000000000002", "1.00000000000000000003", "1.00000000000000000001"], "1.00000000000000000002"],
  [[null], null],
])("the median of the sizes %j is exactly %s", (sizes, median) => {
  expect(reportOf(...sizes.map((size) => ({ size }))).sizeAfterLosses.medianSize).toBe(median);
});

test("hold times are medians, from five winners and five losers", () => {
  const losers = [1, 2, 2, 4, 10, 100].map((hours) => ({ ...LOSS, openedAt: at(0), closedAt: at(hours) }));
  const { holdTimes } = reportOf(...repeat(5, WIN), ...losers);
  expect(holdTimes).toEqual({ winners: { trades: 5, medianMs: HOUR_MS }, losers: { trades: 6, medianMs: 3 * HOUR_MS } });
  expect(describeHolds(holdTimes)).toBe("At the median, losers were held 3.0 times as long as winners.");
  expect(describeHolds(reportOf(...repeat(4, WIN), { openedAt: null }, ...losers).holdTimes)).toMatch(/^Too few.*4 winners/);
});

test("the worst are three at most, only those that lost, and an hour needs five trades", () => {
  const nine = { openedAt: at(-15), net: "-100", symbol: "A" };
  const report = reportOf(
    ...repeat(4, nine),
    ...[
      ["B", "-9"],
      ["C", "-200"],
      ["C", "201"],
      ["D", "-2"],
      ["E", "-10"],
    ].map(([symbol, net]) => ({ symbol, net })),
  );
  expect(report.worstSymbols.map(({ symbol }) => symbol)).toEqual(["A", "E", "B"]);
  expect(report.worstHours).toEqual([{ hour: 0, trades: 5, net: "-20" }]);
  expect(report.worstTrades.map(({ id }) => id)).toEqual(["t5", "t0", "t1"]);
  expect(reportOf(...repeat(5, WIN))).toMatchObject({ worstSymbols: [], worstHours: [], worstTrades: [] });
});

test("a long curve is thinned, and keeps its lowest point and its end", () => {
  const { curve } = reportOf(...repeat(1001, WIN), { net: "-5000" }, { net: "5000" }, ...repeat(1000, WIN));
  expect(curve.length).toBeLessThanOrEqual(360);
  expect(curve.map(({ value }) => value)).toContain("-3999");
  expect(curve.at(-1)?.value).toBe("2001");
});

test("a small amount is not rounded to nothing", () => {
  expect(["-0.000012345", "1234.565", "0"].map(shownMoney)).toEqual(["-0.00001235", "1234.57", "0"]);
});
